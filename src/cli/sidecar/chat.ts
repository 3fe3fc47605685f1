import type { PendingApproval, SessionView } from '../../domain/leg/session.ts';
import { formatCost } from '../../domain/text/format.ts';
import type { Session } from '../../features/sidecar/launch.ts';
import { stderrColours as colours } from '../colours.ts';
import { type Keyboard, openKeyboard } from './keyboard.ts';
import { Screen } from './screen.ts';

const HELP =
  '/fold ends with a summary, /abort ends without one, /cost shows what has been spent.\nEsc or /stop stops a turn.';

interface Entry {
  text: string;
  /** What was typed before a question was shown never answers it. */
  prompted: boolean;
}

class Chat {
  private readonly session: Session;
  private readonly screen: Screen;
  private readonly keyboard: Keyboard;
  private readonly entries: Entry[] = [];
  private inputEnded = false;
  private foldAsked = false;
  private shownApproval: PendingApproval | null = null;
  private phase: SessionView['phase'] = 'working';
  private scheduled = false;

  constructor(session: Session) {
    this.session = session;
    this.screen = new Screen(session.view().messages);
    this.keyboard = openKeyboard(
      (text, prompted) => {
        this.take({ text: text.trim(), prompted });
        this.schedule();
      },
      () => {
        this.inputEnded = true;
        this.schedule();
      },
      () => session.stopTurn(),
    );
  }

  async run(): Promise<void> {
    const unsubscribe = this.session.subscribe((delta) => {
      if (!delta) this.schedule();
      else if (this.session.view().phase !== 'folding') this.screen.stream(delta);
    });
    this.schedule();
    await this.session.done.finally(() => {
      unsubscribe();
      this.keyboard.close();
      this.screen.endLine();
    });
  }

  private take(entry: Entry): void {
    const isDuringTurn = process.stdin.isTTY && this.session.view().phase !== 'idle';
    if (isDuringTurn && entry.text === '/stop') {
      this.session.stopTurn();
      return;
    }
    this.entries.push(entry);
    if (isDuringTurn && !entry.prompted && entry.text && entry.text !== '/abort') {
      this.screen.note('That will be sent when this turn is over. Esc stops the turn.');
    }
  }

  /** The session is answered between its transitions, not inside one. */
  private schedule(): void {
    if (this.scheduled) return;
    this.scheduled = true;
    queueMicrotask(() => {
      this.scheduled = false;
      this.step();
    });
  }

  private step(): void {
    const view = this.session.view();
    if (view.phase !== this.phase) {
      this.keyboard.hidePrompt();
      if (view.phase === 'folding') this.screen.note('Folding…');
    }
    this.phase = view.phase;
    this.screen.catchUp(view);
    if (process.stdin.isTTY && this.entries.some(({ text }) => text === '/abort')) this.session.abort();
    else if (view.phase === 'approving' && view.approval) this.approve(view.approval);
    else if (view.phase === 'idle') this.converse(view);
  }

  private ask(prompt: string): void {
    this.screen.endLine();
    this.keyboard.prompt(colours.bold(prompt));
  }

  private approve(approval: PendingApproval): void {
    if (approval !== this.shownApproval) this.screen.preview(approval.preview);
    this.shownApproval = approval;
    const index = this.entries.findIndex(({ prompted }) => prompted);
    const entry = this.entries[index];
    if (!entry && !this.inputEnded) {
      this.ask('Allow? [y/N] ');
      return;
    }
    this.keyboard.hidePrompt();
    // Anything but yes or no refuses too, and is kept as the next message.
    if (entry && /^(y|yes|n|no|)$/i.test(entry.text)) this.entries.splice(index, 1);
    else if (entry && process.stdin.isTTY) entry.prompted = false;
    this.session.answerApproval(approval.call.id, /^y(es)?$/i.test(entry?.text ?? ''));
  }

  private converse(view: SessionView): void {
    this.screen.endLine();
    for (let entry = this.entries.shift(); entry; entry = this.entries.shift()) {
      this.keyboard.hidePrompt();
      if (!entry.prompted && entry.text) this.screen.line(`${colours.bold('>')} ${entry.text}`);
      if (this.obey(entry.text, view)) return;
    }
    if (!this.inputEnded) this.ask('> ');
    // With no input left, a fold that failed would be asked for again without end.
    else this.obey(this.foldAsked ? '/abort' : '/fold', view);
  }

  /** Returns whether the session has been given something to do. */
  private obey(text: string, view: SessionView): boolean {
    if (text === '/fold') {
      this.foldAsked = true;
      this.session.fold();
    } else if (text === '/abort') this.session.abort();
    else if (text && !/^\/[a-z]+$/.test(text)) this.session.say(text);
    else {
      if (text) this.screen.note(text === '/cost' ? `Spent so far: ${formatCost(view.usage.cost)}` : HELP);
      return false;
    }
    return true;
  }
}

/** Resolves when the session has ended. The end of the input folds it. */
export function chatInTerminal(session: Session): Promise<void> {
  process.stderr.write(`${colours.dim(`Session ${session.taskId} with ${session.model}.\n${HELP}`)}\n`);
  return new Chat(session).run();
}
