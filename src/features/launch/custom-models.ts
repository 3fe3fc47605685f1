import { AmicusError } from '../../domain/errors.ts';
import { ownEntry } from '../../domain/json.ts';
import { asPricedModel, CUSTOM_PREFIX, type CustomModels } from '../../domain/leg/custom-model.ts';
import type { Route } from '../../domain/route.ts';
import type { Router } from '../models/routing/router.ts';

/** A router that also knows a program's own models. Their names come before any alias. */
export function withCustomModels(router: Router, models: CustomModels | undefined): Router {
  return {
    notices: router.notices,
    async route(modelInput, options): Promise<Route> {
      const isCustomId = modelInput.startsWith(CUSTOM_PREFIX);
      const name = isCustomId ? modelInput.slice(CUSTOM_PREFIX.length) : modelInput;
      const model = ownEntry(models, name);
      if (!model && !isCustomId) return router.route(modelInput, options);
      if (!model) {
        const hint = `Call the library from a program, with ${name} in customModels.`;
        throw new AmicusError('BAD_MODEL', `${name} is a model that a program supplied as a function.`, hint);
      }
      const { price } = asPricedModel(model);
      return {
        model: CUSTOM_PREFIX + name,
        modelInput,
        gateway: 'local',
        provider: CUSTOM_PREFIX,
        wireModel: name,
        baseURL: '',
        price: price ? { input: price.input, output: price.output } : null,
        contextTokens: null,
        maxOutputTokens: null,
      };
    },
    fallbacks: async (route) => (route.provider === CUSTOM_PREFIX ? [] : router.fallbacks(route)),
  };
}
