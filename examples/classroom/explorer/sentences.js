// What the explorer says: a sentence under each picture, news of each change, and advice.
// Every function here gives a list of children for `fill`.
"use strict";

// A setting's value. In many typefaces "ln" looks like "In".
const spoken = (value) => (value === "ln" ? "logarithm" : value.toLocaleString("en"));

// --- Under the pictures ---

function hasRead({ steps }) {
  const texts = steps.filter(isText);
  const length = texts.reduce((sum, text) => sum + text.tokens.length, 0);
  return `${texts.length > 1 ? plural(texts.length, "text") : texts[0].name}, ${plural(length, "word")} in all`;
}

function overviewSays({ a, b, yardstick }) {
  return say`${make("b", "both", "Purple")} marks what a word has in common with ${named(a)}. Of the
    ${plural(a.winners.length, "cell")} that ${named(a)} lights, ${named(b)} lights
    ${b.shared.length}. As a yardstick, ${named(yardstick)}, which keeps other company, lights ${yardstick.shared.length}.`;
}

function countSays({ a, b, steps, frequency, settings: { window, tuned } }) {
  const met = strongest(a, "counts");
  const common = met.filter((i) => b.counts[i] > 0);
  const weighted = tuned ? " The tuned fly counts a far word for less than a near one." : "";
  const skipped = steps.some((step) => step.leftOut) ? ", and rare ones skipped" : "";
  return say`The shaded words are counted${skipped}. The fly has counted ${named(a)}
    ${plural(frequency.get(a.word), "time")}, with ${plural(met.length, "different context")} within
    ${plural(window, "word")} of it, and ${named(b)} has met ${number(common.length)} of those too.${weighted}`;
}

const FLATTENING_MEANS = {
  none: "Without flattening, a PN fires with its raw count.",
  ln: "A PN fires with the logarithm of one more than its count.",
  ppmi: `With ppmi (positive pointwise mutual information), a PN fires only if word and context meet more
    often than they would in a shuffled text.`,
  surprise: `With surprise, a PN fires only if word and context meet more often than they would in a shuffled
    text, and hard only if they meet far more often.`,
};

function flattenSays({ a, words, settings: { f } }) {
  const examples = flatteningExamples(a);
  if (!examples.length) return say`${FLATTENING_MEANS[f]} But ${named(a)} has met no context.`;
  const becomes = (i) => say`${number(a.counts[i])} for ${quoted(words[i])} becomes ${firing(a.x[i])}`;
  return say`${FLATTENING_MEANS[f]} So for ${named(a)}, the count of ${listed(examples.map(becomes))}.`;
}

const contextsOf = (view, pns) => listed(pns.map((i) => quoted(contextOf(view, i))));

function heardBy(view, kc) {
  const pns = view.M[kc];
  return pns.length && pns.length <= FEW_INPUTS ? contextsOf(view, pns) : plural(pns.length, "PN");
}

function wireSays(view, kc) {
  const { a, b } = view;
  const lost = inputsOf(view, kc).filter(({ change }) => change === "cut").map(({ i }) => i);
  return say`KC ${kc} listens to ${heardBy(view, kc)}, so it fires ${firing(a.y[kc])} for ${named(a)} and
    ${firing(b.y[kc])} for ${named(b)}.${lost.length ? say` It has just lost ${contextsOf(view, lost)}.` : ""}
    Each square is a KC, with a bar for how hard each word makes it fire. Strong bars win in
    step 4, and a ${make("b", "both", "purple")} frame means that both do.`;
}

function competeSays({ a, b, settings: { n, h } }) {
  const places = Math.ceil((h * n) / 100);
  const short = [a, b].find(({ winners }) => winners.length < places);
  const why = short ? say` A silent KC never wins, so ${named(short)} has only ${short.winners.length}.` : "";
  return say`The top ${h}% of ${number(n)} KCs makes ${plural(places, "winner")} for each word, and a tie
    goes to the lower number.${why}
    The ${make("b", "both", `${b.shared.length} in purple`)} win for both ${named(a)} and ${named(b)}.
    Click one to see what it listens to.`;
}

function overlapSays({ a, b }) {
  const [both, ofA, ofB] = [b.shared.length, a.winners.length, b.winners.length];
  const score = make("b", "", b.sim.toFixed(2));
  if (!ofA || !ofB) return say`An empty hash is like no other, so ${named(a)} and ${named(b)} score ${score}`;
  const whole = ofA === ofB ? ofA : `√(${ofA} × ${ofB})`;
  return say`For ${named(a)} and ${named(b)}, that is ${both} ÷ ${whole} = ${score}`;
}

function compareSays(view, { neighbours }) {
  const { a, b, yardstick } = view;
  if (!neighbours.length) return say`The fly knows no other word than ${named(a)}.`;
  const nearer = neighbours.filter(({ sim }) => sim > b.sim).length;
  const tied = neighbours.filter(({ word, sim }) => sim === b.sim && word !== b.word).length;
  const zeros = neighbours.filter(({ sim }) => sim === 0).length / neighbours.length;
  return [
    say`Of the ${plural(neighbours.length, "other word")}, ${nearer ? number(nearer) : "none"}
      ${nearer > 1 ? "are" : "is"} nearer to ${named(a)} than ${named(b)} is${tied > 0 ? `, and it ties with ${number(tied)}` : ""}. `,
    yardstick.sim > 0 ? whyAlike(view, yardstick) : "",
    zeros >= 0.4 ? say` Of all words, ${percent(zeros)} score 0.00: ${WHY_ZERO}` : "",
  ];
}

const WHY_ZERO = `they share no winner, because they have little company in common or the hashes are
  short. More text, a wider window or more winners give them more chances to meet.`;

// Luck gets the blame only for a score that luck could give. Contexts get it only if silencing
// them takes away three quarters of the score's lead over luck.
function whyAlike(view, other) {
  const { a, words, frequency, settings: { n } } = view;
  const luck = luckOf(a, other, n);
  const scores = say`The yardstick ${named(other)} scores ${other.sim.toFixed(2)}`;
  const byLuck = `luck alone would give about ${luck.mean.toFixed(2)}`;
  if (other.sim <= luck.most) return say`${scores}, which is no surprise: ${byLuck}.`;
  const silenced = silenceSharedContexts(view, other, luck.mean + (other.sim - luck.mean) / 4);
  if (!silenced)
    return say`${scores}, where ${byLuck}. Shared contexts do not explain that. Their different contexts
      happen to feed the same KCs.`;
  const contexts = silenced.pns.map((i) => words[i]);
  const commonest = new Set(highestFirst(words, (word) => frequency.get(word)).slice(0, Math.ceil(words.length / 10)));
  const areCommon = contexts.filter((word) => commonest.has(word)).length >= contexts.length / 2;
  const examples = listed([...contexts.slice(0, 3).map(quoted), ...others(contexts.length - 3)]);
  return say`${scores}, where ${byLuck}. The cause is ${areCommon ? "common" : "shared"} contexts. Both words have
    met ${examples}, and without ${contexts.length > 1 ? "those" : "it"} they would score ${silenced.sim.toFixed(2)}.`;
}

function feedbackSays(view, { P, C }) {
  const { round, settings: { h } } = view;
  const red = (count) => make("b", "cut", plural(count, "red KC"));
  if (!round)
    return say`Each KC should win for ${h}% of the words, and the busiest wins for
      ${percent(largest(P))}. Feedback would look into the ${red(C.length)}, which are furthest off.`;
  if (!round.cuts.length) return feedbackNews(view);
  const losers = new Set(round.cuts.map(({ j }) => j));
  const busiest = highestFirst(losers, (j) => round.P[j])[0];
  return say`Feedback looked into the ${red(round.C.length)}, and cut ${plural(round.cuts.length, "connection")}
    from ${number(losers.size)} of them. The dashed lines are among those cuts, and pale bars show how often
    the red KCs won before. The busiest that lost a connection won for ${percent(round.P[busiest])} of the
    words, and now wins for ${percent(P[busiest])}.`;
}

function thresholdSays({ t }) {
  if (t === 0) return "A threshold of 0 turns feedback off, so nothing is cut.";
  return `A PN is cut from the red KCs if it feeds at least ${number(t)} times as many of them as chance would give it.`;
}

function growSays({ steps, words, degree, settings: { n, c } }) {
  const connections = degree.reduce((sum, count) => sum + count);
  const texts = steps.filter(isText);
  const green = texts.length > 1 && texts.at(-1).newWords.length ? " The green ones are new." : "";
  return `The fly knows ${plural(words.length, "word")}, and their PNs share ${plural(connections, "connection")}.${green}
    However many words come, there are never more connections than ${number(n)} × ${c}.`;
}

function kcsSay({ M, settings: { n, c } }) {
  const short = M.filter((pns) => pns.length < c).length;
  const exceptions = short ? ` (feedback has left ${number(short)} of them with fewer)` : "";
  return `${number(n)} KCs that hear ${plural(c, "PN")} each${exceptions}`;
}

function lifeSays(view) {
  const { steps, settings: { tuned, h, window, f } } = view;
  const link = fitsInLink(steps)
    ? "The page’s address is a link to this very fly."
    : "A link cannot carry your own text, so whoever opens this page’s address gets the sample.";
  return `It is ${tuned ? "the tuned" : "the paper’s"} fly, with a window of ${window}, flattening by ${spoken(f)},
    ${kcsSay(view)}, and ${h}% winners. When you change a setting, it
    lives this whole life again with the new value. ${link}`;
}

function tooLongToShow(name, text) {
  const beginning = text.slice(0, 200).replace(/\s+/g, " ").trim();
  return `This box holds ${name}, which is too long to show. Type or paste to replace it. It begins: ${beginning}…`;
}

// --- News of the last change ---

function readNews({ steps, words }) {
  const { name, tokens, newWords, leftOut } = steps.at(-1);
  const skipped = leftOut ? ` It skipped ${plural(leftOut, "rarer word")}.` : "";
  const short = words.length > SIZES[0].upToWords && tokens.length < 10_000 ? " On so short a text, many neighbours are luck." : "";
  if (steps.length === 1)
    return `The fly read ${name} (${plural(tokens.length, "word")}), and knows
      ${plural(words.length, "different word")}.${skipped}${short}`;
  const read = `The fly read ${plural(tokens.length, "more word")}.`;
  if (!newWords.length) return `${read} None was new, so only the counts changed.`;
  const examples = listed([...newWords.slice(0, 3).map(quoted), ...others(newWords.length - 3)]);
  return say`${read} Its vocabulary grew from ${number(words.length - newWords.length)} to
    ${plural(words.length, "word")}, with ${examples}.${skipped}`;
}

const others = (howMany) => (howMany > 0 ? [plural(howMany, "other")] : []);

function feedbackNews(view) {
  const { round, steps, settings: { t } } = view;
  const name = `Feedback round ${steps.filter((step) => !isText(step)).length}`;
  if (t === 0) return `${name} cut nothing, because a threshold of 0 turns feedback off.`;
  if (!round.C.length) return `${name} cut nothing, because no KC stands out from the rest.`;
  if (!round.cuts.length)
    return `${name} cut nothing, because no PN reaches the threshold of ${number(t)}. A lower one may find some.`;
  const contexts = cutContexts(round);
  const worst = contexts.slice(0, 3).map(([i, lost]) => say`${lost} from ${quoted(contextOf(view, i))}`);
  const rest = contexts.length > 3 ? [`the rest from ${others(contexts.length - 3)}`] : [];
  return say`${name} cut ${plural(round.cuts.length, "connection")}: ${listed([...worst, ...rest])}.`;
}

const SETTING_NAMES = {
  window: "The window", f: "Flattening", n: "The number of KCs", c: "The number of PNs for each KC",
  h: "The percentage of winners", t: "The threshold",
};

function settingNews(view, name, oldValue) {
  const { steps, settings, round } = view;
  const changed = `${SETTING_NAMES[name]} went from ${spoken(oldValue)} to ${spoken(settings[name])}.`;
  if (name !== "t") return steps.every(isText) ? changed : `${changed} Feedback was run again with it.`;
  if (round) return say`${changed} ${feedbackNews(view)}`;
  if (settings.t === 0) return `${changed} That turns feedback off.`;
  return `${changed} ${steps.every(isText) ? "It matters once you run feedback." : "Feedback was run again with it."}`;
}

function kindNews(view) {
  const { tuned, window } = view.settings;
  const kind = tuned ? "The tuned fly hears only surprising contexts" : "The paper’s fly hears common contexts loudest";
  return `${kind}. Here it has a window of ${window}, and ${kcsSay(view)}.`;
}

const wordsNews = ({ a, b }) =>
  say`Every picture follows ${named(a)} and ${named(b)}, which share ${plural(b.shared.length, "cell")}.`;

function kcNews(view, kc) {
  const { a, b } = view;
  const winners = [a, b].filter(({ wins }) => wins.has(kc)).map(named);
  return say`Step 3 shows KC ${kc}, which wins for ${winners.length ? listed(winners) : "neither word"}. It listens
    to ${heardBy(view, kc)}.`;
}

// Why a search found nothing.
function whyUnknown(query, steps) {
  const tokens = tokenize(query);
  if (tokens.length !== 1)
    return say`The fly compares single words, and finds ${tokens.length || "none"} in ${quoted(shortened(query, 30))}.`;
  const [word] = tokens;
  const texts = steps.filter(isText);
  const times = texts.flatMap((text) => text.tokens.filter((token) => token === word)).length;
  if (times)
    return say`The word ${quoted(word)} is too rare. It comes ${plural(times, "time")}, and the fly has room only
      for the ${number(wordsOf(steps).length)} most frequent words.`;
  const begun = wordsOf(steps).filter((known) => known.startsWith(word)).sort().slice(0, 3);
  const help = begun.length ? say`It knows ${listed(begun.map(quoted))}.` : "Step 7 can teach it new words.";
  return say`The word ${quoted(shortened(word, 30))} is unknown, because the fly has never read it. ${help}`;
}

// --- On texts and links ---

const TOO_LONG = "That text is too long for this page, which takes up to 10 MB. Nothing has changed.";
const NO_WORDS = "There are no words in that text, so nothing has changed.";
const WILL_BE_LOST = " The browser cannot keep this text, so a reload will lose it.";
const NO_TEXT_IN_LINK = `This address was made with someone’s own text. A link cannot carry a text, so this is the
  sample. If you have the text, open it in step 8.`;

const lostNews = (names) =>
  `The browser had no room to keep ${[...new Set(names)].join(" and ")}, so this is the sample. Open your text again in step 8.`;

const ignoredNews = (parts) =>
  say`This is the link’s fly, but without ${listed(parts.map((part) => quoted(shortened(part, 30))))}, which the
    page does not offer.`;

// --- Advice, when the result would puzzle ---

function whyEmpty(followed) {
  const empty = say`The hash of ${named(followed)} is empty, so it scores 0.00 with every word:`;
  if (!largest(followed.counts)) return say`${empty} it has met no context. Give the fly more text.`;
  if (!largest(followed.x)) return say`${empty} none of its counts beats chance. Try the logarithm, in step 2.`;
  return say`${empty} no KC listens to its contexts. Try more KCs, or undo some feedback.`;
}

const UNSPACED = /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]{8}/u;

// "3rd", or "joint 3rd" if another word has the same score. A score of 0 earns no place.
function placeOf({ word }, neighbours) {
  const { rank, sim } = neighbours.find((neighbour) => neighbour.word === word);
  if (sim === 0) return "unranked";
  const isJoint = neighbours.filter((neighbour) => neighbour.rank === rank).length > 1;
  return `${isJoint ? "joint " : ""}${ordinal(rank)}`;
}

// The other fly, or any change that moves all scores together, makes the score before it a bad guide.
// `before` has no survey if the change came while the fly was still busy.
function scaleAdvice({ a, b, steps, settings, survey }, before) {
  const isSamePair = before?.a.word === a.word && before.b.word === b.word;
  if (!survey || !b.sim || !isSamePair || before.steps.findLast(isText) !== steps.findLast(isText)) return null;
  const isOtherFly = settings.tuned !== before.settings.tuned;
  const moves = [b.sim - before.b.sim, survey.typical - before.survey?.typical];
  const allMoved = moves.every((move) => move >= 0.1) || moves.every((move) => move <= -0.1);
  if (!isOtherFly && !allMoved) return null;
  const cause = isOtherFly ? "The two flies score on different scales" : "The whole scale has moved";
  const was = (told) => (before.survey ? ` (it was ${told(before.survey)})` : "");
  const typical = ({ typical }) => typical.toFixed(2);
  const place = ({ neighbours }) => placeOf(b, neighbours);
  return say`${cause}: a typical word now scores ${typical(survey)} with ${named(a)}${was(typical)}. So go by rank:
    ${named(b)} is ${place(survey)} of ${number(survey.neighbours.length)}${was(place)}.`;
}

function markupAdvice(steps) {
  const markup = steps.findLast((step) => step.markup)?.markup;
  if (!markup) return null;
  return say`This text seems to hold ${markup.kind}. The fly counts ${listed(markup.examples.map(quoted))} as
    ${markup.examples.length > 1 ? "words" : "a word"}, so give it the plain text instead.`;
}

function advice(view, before) {
  const { a, b, M, steps, words, frequency, survey, settings: { n, c, f, tuned } } = view;
  if (words.filter((word) => UNSPACED.test(word)).length > words.length / 10)
    return "This text has few spaces, so the fly takes whole phrases for words. Put spaces between them.";
  const empty = [a, b].find(({ winners }) => !winners.length);
  if (empty) return whyEmpty(empty);
  if (a.word === b.word) return "A word always scores 1.00 with itself.";
  const caution = scaleAdvice(view, before) ?? markupAdvice(steps);
  if (caution) return caution;
  if (words.length > (n * c) / 2)
    return `There are only ${number(M.flat().length)} connections for ${plural(words.length, "word")}, so many
      contexts are hardly heard. Try more KCs, in step 3.`;
  if (b.sim === 0) return say`A score of 0.00 means that ${WHY_ZERO}`;
  if (survey && words.length > 200 && (f === "ln" || f === "none")) {
    const commonest = new Set(highestFirst(words, (word) => frequency.get(word)).slice(0, words.length / 20));
    if (survey.neighbours.slice(0, 5).filter(({ word }) => commonest.has(word)).length >= 4)
      return "These neighbours are just the commonest words. " + (tuned ? "Try surprise, in step 2." : "Try the tuned fly, in step 8.");
  }
  return "";
}
