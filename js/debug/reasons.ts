// Puts the session's reasons into sentences.
import type { Format, Report, Role } from '../generated/report.js';
import type { PlaceReason, Reasons, SendReason } from '../generated/session.js';

const SENDS: Record<SendReason, string> = {
  declared: 'because startTurn() or the end of speech declared it',
  questionSent: 'because its question went out in a request or a message',
  questionShown: 'because the page showed its question',
  lastAction: 'because it was the likeliest recent action, though no question was seen to go out',
};

const FORMATS: Partial<Record<Format, string>> = {
  learned: 'has no known format, but one of its texts grew as prose does, or as the text on the screen did',
  text: 'streamed plain text',
  custom: "was read by the page's own code",
  unknown: "looked like a model's by its address or its body, though nothing could read it",
};

const ROLES: Record<Role, string> = {
  reply: 'It is the reply.',
  step: 'It is a step, since it showed nothing and led to a later request.',
  aside: "It is an aside, since it was not shown in the reply's place.",
};

const PLACES: Record<PlaceReason, string> = {
  inConversation: "it showed the answer's letters near the user's message",
  outsideConversation: "it showed the answer's letters, and nothing near the user's message did",
  firstToShow: "it was the first to show the answer's letters. The user's message was not seen",
};

function describeSend(reason: SendReason | null, { timing }: Report): string {
  if (!reason) return 'No recent action could be the Send, so times count from the request.';
  return `The Send is the action ${Math.round(-(timing.userActionMs ?? 0))} ms before the request, ${SENDS[reason]}.`;
}

function describeRequest({ request: { format, transport, url }, turn }: Report): string {
  if (format === 'screen')
    return 'No channel could be read, so the text that grew after the question was timed.';
  const reason = FORMATS[format] ?? `has the format ${format}`;
  return `The request ${url ?? `by ${transport}`} ${reason}. ${turn?.role ? ROLES[turn.role] : ''}`.trim();
}

export const describeReasons = ({ send, place }: Reasons, report: Report): string[] => [
  describeSend(send, report),
  describeRequest(report),
  place ? `The element was chosen because ${PLACES[place]}.` : "No element showed the answer's letters.",
];
