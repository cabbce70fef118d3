// Starts the page, and polls the server for changes from the model, from other tabs and in the sheet.
import {startCommands} from './commands.js';
import {startEstimate} from './estimate.js';
import {startFrame} from './frame.js';
import {refreshCards} from './grid.js';
import {startSaving} from './save.js';
import {refreshStatus, store} from './server.js';
import {startViewer} from './viewer.js';
import {startViews} from './views.js';

const BUSY_MS = 250;
const IDLE_MS = 1000;

let shownRevision = -1;

async function poll() {
  // A failure shows as a notice, and the next turn tries again.
  await refreshStatus().then(async () => {
    const {revision} = store.status;
    if (revision !== shownRevision) await refreshCards();
    shownRevision = revision;
  }).catch(() => null);
  setTimeout(poll, !store.lost && (store.status.learning || store.status.saving) ? BUSY_MS : IDLE_MS);
}

async function start() {
  await refreshStatus();
  startFrame();
  startEstimate();
  startViewer();
  startSaving();
  startCommands();
  await startViews();
  poll();
}

start();
