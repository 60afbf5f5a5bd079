// The Play button. It walks through the steps ahead if there are any, and otherwise lets time pass.

/** @import { Act } from "./server.js" */
import { find, onPress, part } from "./dom.js";
import { currentScene, perform } from "./session.js";

const TICK_MS = 100;
/** How long each listed step is shown, at the speed 1. */
const STEP_MS = 700;

const button = part("play");
/** @type {number | undefined} The moment up to which it has played, while it plays. */
let playedUntil;

function hasStepsAhead() {
  const timeline = currentScene()?.timeline;
  return timeline !== undefined && timeline.cursor < timeline.length;
}

/** Says beside the picture what time is doing. */
export function updatePlayback() {
  const isPlaying = playedUntil !== undefined;
  const doing = hasStepsAhead() ? "The listed steps are playing." : "Time is running.";
  part("clock").textContent = isPlaying ? doing : "Time is paused.";
  button.textContent = isPlaying ? "Pause" : "Play";
  button.ariaPressed = String(isPlaying);
  part("facts").ariaLive = isPlaying ? "off" : "polite";
}

/** @param {boolean} isPlaying */
export function play(isPlaying) {
  playedUntil = isPlaying ? performance.now() : undefined;
  updatePlayback();
}

/** @returns {Act | undefined} */
function dueAct() {
  const timeline = currentScene()?.timeline;
  if (playedUntil === undefined || !timeline) return undefined;
  const speed = Number(find("speed", HTMLSelectElement).value);
  const passed = performance.now() - playedUntil;
  if (hasStepsAhead()) {
    if (passed * speed < STEP_MS) return undefined;
    const cursor = timeline.cursor + 1;
    play(cursor < timeline.length && cursor !== timeline.nextAlarm?.step);
    return { act: "seek", cursor };
  }
  const whole = passed - (passed % TICK_MS);
  playedUntil += whole;
  return whole ? { act: "play", millis: Math.round(whole * speed) } : undefined;
}

async function tick() {
  if (playedUntil !== undefined && !(await perform(dueAct, button))) play(false);
  setTimeout(tick, TICK_MS / 2);
}

onPress("play", () => play(playedUntil === undefined));
// The machine's time must not pass while the user thinks about an answer, so playing starts anew.
part("question").addEventListener("close", () => play(playedUntil !== undefined));
void tick();
