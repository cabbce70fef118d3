// Calls to the server, and its status. The server holds the only copy of the labels: the page shows what it says.

export const store = {status: null, lost: false};

const listeners = [];
export const onChange = listener => listeners.push(listener);
export const announce = () => listeners.forEach(listener => listener());

export const wording = failure => failure.cause + (failure.advice ? `; ${failure.advice}` : '');

/** `values` go as JSON, unless they are a file. */
export async function call(name, values = {}) {
  const request = values instanceof Blob ? {method: 'POST', body: values}
    : {method: 'POST', headers: {'Content-Type': 'application/json'}, body: JSON.stringify(values)};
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
