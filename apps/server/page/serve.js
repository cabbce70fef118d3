// The page of svmtool serve. It sends each picture to /explain, and shows the answer of whatever task the model has.
import {byId, countOf, element, onEntry, percent} from './dom.js';

const kMaxBars = 8;
const kMaxCards = 50;
const kFarNovelty = 3;
let token = '';

async function ask(address, request = {}) {
  const headers = token ? {Authorization: `Bearer ${token}`} : {};
  const response = await fetch(address, {...request, headers}).catch(() => null);
  if (!response) return {error: 'svmtool serve does not answer'};
  byId('token').hidden = response.status !== 401;
  return response.json().catch(() => ({error: `the server answered with the status ${response.status}`}));
}

const figure = value => Number(value.toPrecision(4)).toLocaleString('en', {maximumFractionDigits: 20});

/** The answer, and a line about it. */
function verdict(answer) {
  if ('value' in answer) return [figure(answer.value), `90 % interval: ${answer.interval.map(figure).join(' to ')}`];
  if ('labels' in answer) return [answer.labels.join(', ') || 'No label', ''];
  if ('count' in answer) return [countOf(answer.count, 'object'), ''];
  if ('shares' in answer) return ['Share of each class', ''];
  if (answer.label === null) return [`No label: ${answer.reason}`, ''];
  if ('score' in answer) return [answer.label, `score ${figure(answer.score)}`];
  return [answer.label, answer.confidence === null ? '' : `${percent(answer.confidence)} sure`];
}

function bars(shares) {
  const known = Object.entries(shares).filter(([, share]) => share !== null).sort((a, b) => b[1] - a[1]);
  return element('div', {className: 'bars'}, ...known.slice(0, kMaxBars).flatMap(([name, share]) => {
    const filled = element('div');
    filled.style.width = `${100 * share}%`;
    const bar = element('span', {className: 'bar'}, filled);
    return [element('span', {}, name), bar, element('span', {}, percent(share))];
  }));
}

function caption(answer) {
  if ('peak' in answer) return `Yellow marks the evidence. It explains ${percent(answer.explained)} of the decision.`;
  return 'regions' in answer ? 'Colour marks what is unlike the good parts.' : '';
}

function card(name, answer) {
  const source = element('p', {className: 'faint'}, name);
  if (answer.error) return [element('section', {}, source, element('p', {className: 'is-bad'}, answer.error))];
  const [title, detail] = verdict(answer);
  const doubt = answer.novelty > kFarNovelty ? 'This is unlike the training pictures, so the figures say little.' : '';
  return [
    element('figure', {}, element('img', {src: answer.picture, alt: name}),
      element('figcaption', {className: 'faint'}, caption(answer))),
    element('section', {}, source, element('h2', {}, title), element('p', {}, detail),
      element('p', {className: 'is-bad'}, doubt), bars(answer.probabilities || answer.shares || {})),
  ];
}

async function show(files) {
  for (const file of files) {
    const article = element('article', {}, element('p', {className: 'faint'}, `${file.name}…`));
    byId('answers').prepend(article);
    [...byId('answers').children].slice(kMaxCards).forEach(old => old.remove());
    article.replaceChildren(...card(file.name, await ask('explain', {method: 'POST', body: file})));
  }
}

async function describeModel() {
  const info = await ask('info');
  const refusal = token ? 'That is not the token.' : '';
  byId('notice').textContent = byId('token').hidden ? info.error || '' : refusal;
  byId('notice').hidden = !byId('notice').textContent;
  if (info.error) return;
  const classes = info.classes.length === 0 ? 'a number' : info.classes.length > kMaxBars
    ? `${info.classes.length} classes` : info.classes.join(', ');
  const size = countOf(info.samples, 'sample');
  byId('model').textContent = `${classes} · ${info.features} features · trained on ${size}`;
}

onEntry(byId('token'), typed => {
  token = typed.replace(/[^!-~]/g, '?');  // A header can hold no other characters.
  describeModel();
});
byId('files').onchange = event => {
  show([...event.target.files]);
  event.target.value = '';
};
document.onpaste = event => show([...event.clipboardData.files]);
document.ondragover = document.ondragleave = document.ondrop = event => {
  event.preventDefault();
  byId('drop').classList.toggle('is-over', event.type === 'dragover');
  if (event.type === 'drop') show([...event.dataTransfer.files]);
};
byId('command').textContent = `curl --data-binary @IMAGE ${new URL('predict', location.href)}`;
describeModel();
