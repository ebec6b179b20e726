import { loadPacked } from './packed.js';

// The packed command looks for its reading thread here.
loadPacked('packed-worker.cjs');
