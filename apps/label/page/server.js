// The server's side of things. It holds the only copy of the labels: the page shows what it says.

export const store = {status: null, lost: false};

const listeners = [];
export const onChange = listener => listeners.push(listener);
export const announce = () => listeners.forEach(listener => listener());

export const wording = failure => failure.cause + (failure.advice ? `; ${failure.advice}` : '');

export async function call(name, values = {}) {
  const request = {method: 'POST', headers: {'Content-Type': 'application/json'}, body: JSON.stringify(values)};
  const response = await fetch(`api/${name}`, request).catch(() => null);
  const lost = !response || response.status === 403;
  if (lost !== store.lost) {
    store.lost = lost;
    announce();
  }
  if (lost) throw new Error('svmtool label does not answer');
  const answer = await response.json();
  if (!response.ok) throw Object.assign(new Error(wording(answer)), {isRefusal: response.status === 400});
  return answer;
}

let asked = 0;
let answered = 0;

export async function refreshStatus() {
  const turn = ++asked;
  const status = await call('status');
  if (turn < answered) return;
  answered = turn;
  store.status = status;
  announce();
}

export const classNames = () => store.status.classes.map(one => one.name);

/** The class that a person means by `typed`, in whatever letter case; or else a new one. */
export function classNamed(typed) {
  const names = classNames();
  return names.includes(typed) ? typed : names.find(name => name.toLowerCase() === typed.toLowerCase()) || typed;
}

/** Steps of the golden angle keep neighbouring classes far apart. */
export function tinted(node, className) {
  node.style.setProperty('--hue', (215 + 137.5 * classNames().indexOf(className)) % 360);
  return node;
}
