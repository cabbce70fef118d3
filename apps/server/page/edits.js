// Changes go to the server one at a time, in order. None is shown as saved before the server has it on disk.
import {announce, call, refreshStatus} from './server.js';
import {markPending, refreshCards} from './grid.js';

export const edits = {
  pending: 0,
  /** The edits that did not reach the disk, each with its `reason`. */
  failed: [],
  /** Why the last edit was refused, if trying again would not help. */
  refusal: '',
  /** What this tab can undo. It outlives a reload, and another tab has its own. */
  done: JSON.parse(sessionStorage.getItem(location.pathname) || '[]'),
  /** What this tab can redo. */
  undone: [],
  /** What the last Undo or Redo did, until the next edit. */
  reversal: '',
};

let queue = Promise.resolve();

/** `work` waits its turn. The cards `ids` show that they are being saved until it is over. */
function enqueue(ids, work) {
  edits.pending += 1;
  markPending(ids, 1);
  announce();
  queue = queue.then(async () => {
    const succeeded = await work();
    sessionStorage.setItem(location.pathname, JSON.stringify(edits.done));
    // If these fail, the page already says that the server is lost.
    await refreshStatus().then(refreshCards).catch(() => null);
    edits.pending -= 1;
    markPending(ids, -1);
    announce();
    return succeeded;
  });
  return queue;
}

async function attempt(name, values, what, ids) {
  edits.refusal = '';
  try {
    return await call(name, values);
  } catch (error) {
    if (error.isRefusal) edits.refusal = error.message;
    else edits.failed.push({name, values, what, ids, reason: error.message});
    return null;
  }
}

/** Resolves to whether it was saved. `what` completes "Undid …". */
export function edit(name, values, what, ids = []) {
  return enqueue(ids, async () => {
    const answer = await attempt(name, values, what, ids);
    if (!answer) return false;
    Object.assign(edits, {undone: [], reversal: ''});
    // Undoing the return of lost labels would lose them for good.
    if (name !== 'undo' && name !== 'vanished') edits.done.push({edit: answer.edit, what, ids});
    // Trying an older answer again must not overwrite this one.
    for (const old of edits.failed.filter(one => one.name === 'label'))
      old.values.labels = old.values.labels.filter(one => !ids.includes(one.id));
    edits.failed = edits.failed.filter(one => one.name !== 'label' || one.values.labels.length > 0);
    return true;
  });
}

/** Takes back the last of the list `from`, and puts that step on `to`. Resolves to the pictures that were concerned. */
function reverse(from, to, verb) {
  return enqueue([], async () => {
    const last = edits[from].pop();
    const answer = last && await attempt('undo', {edit: last.edit}, last.what, last.ids);
    if (!answer) return [];
    edits[to].push({...last, edit: answer.edit});
    edits.reversal = `${verb} ${last.what}.`;
    return last.ids;
  });
}

export const undo = () => reverse('done', 'undone', 'Undid');
export const redo = () => reverse('undone', 'done', 'Redid');

export function forgetRefusal() {
  edits.refusal = '';
  announce();
}

export function settleFailed(retry) {
  const failed = edits.failed.splice(0);
  if (retry) failed.forEach(one => edit(one.name, one.values, one.what, one.ids));
  announce();
}

window.addEventListener('beforeunload', event => {
  if (edits.pending > 0 || edits.failed.length > 0) event.preventDefault();
});
