import { createParser } from 'eventsource-parser';
import { fieldsOf, isRecord, parseJson } from '../../../domain/json.ts';

/**
 * Gives each item of a Responses stream the id that it began with. Some gateways send a new id with every event,
 * and the library then finds no item to add the event to.
 */
export async function* withStableItemIds(stream: AsyncIterable<string>): AsyncGenerator<string> {
  const firstIds = new Map<unknown, unknown>();
  const stabilize = (data: string): string => {
    const event = parseJson(data);
    if (!isRecord(event) || event.output_index === undefined) return data;
    const item = fieldsOf(event.item);
    if (event.type === 'response.output_item.added') firstIds.set(event.output_index, item.id);
    const id = firstIds.get(event.output_index);
    if (id === undefined) return data;
    if ('item_id' in event) event.item_id = id;
    if ('id' in item) item.id = id;
    return JSON.stringify(event);
  };
  const events: string[] = [];
  const parser = createParser({
    onEvent: ({ data }) => events.push(`data: ${stabilize(data).replaceAll('\n', '\ndata: ')}\n\n`),
  });
  for await (const text of stream) {
    parser.feed(text);
    yield* events.splice(0);
  }
}
