// Keeps the page in step with the server, and passes on what the user does.

/** @import { State } from "./server.js" */
import { askQuestion, buildControls, sendEvent, standingAnswers, updateControls } from "./controls.js";
import { enable, fill, find, make, onPress, part } from "./dom.js";
import { drawPicture, lightPicture } from "./picture.js";
import { getBoard, getState, post } from "./server.js";
import { connectTimeline, updateTimeline } from "./timeline.js";

const TICK_MS = 100;
const RETRY_MS = 1000;

/** @type {State | undefined} */
let shown;
/** @type {number | undefined} When played time was last passed on, while it plays. */
let playedUntil;
/** @type {Promise<unknown>} */
let showing = Promise.resolve();
/** @type {Promise<unknown>} */
let acting = Promise.resolve();

/**
 * @param {string} text
 * @param {boolean} isBad
 */
function setStatus(text, isBad) {
  const status = part("status");
  if (status.textContent !== text) status.textContent = text;
  status.classList.toggle("bad", isBad);
}

/** @param {State} state */
function statusOf({ outdated, edition, scene }) {
  if (outdated) return edition ? "Errors: showing the last good version" : "Errors";
  if (scene?.simulation) return "Simulating";
  if (!scene?.trace?.instance) return "Waiting for the trace";
  return scene.trace.following ? "Following the trace" : "Stepping through the trace";
}

/** @param {State} state */
async function redraw(state) {
  if (shown && state.revision <= shown.revision) return;
  const board = state.edition && state.edition !== shown?.edition ? await getBoard() : undefined;
  shown = state;
  const { scene, problems } = state;
  setStatus(statusOf(state), state.outdated);
  part("file").textContent = state.file;
  part("canvas").classList.toggle("outdated", state.outdated);
  part("problems").hidden = !problems.length;
  fill(part("problems"), problems, (all) => all.map((it) => make("pre", { className: it.error ? "error" : "" }, it.text.trimEnd())));
  part("panel").hidden = !scene;
  for (const id of ["simulating", "restart", "save", "command"]) part(id).hidden = !scene?.simulation;
  part("tracing").hidden = !scene?.trace?.instance;
  if (board) {
    document.title = `${board.name} · mmd2rs`;
    part("name").textContent = board.name;
    find("save", HTMLAnchorElement).download = `${board.name}.script`;
    buildControls(board, obey);
    drawPicture(board, (exit) => {
      if (!shown?.scene?.simulation) return;
      if ("event" in exit) sendEvent(exit.event);
      else void obey(`wait ${exit.wait}`);
    });
  }
  lightPicture(scene);
  if (!scene) return;
  fill(part("facts"), scene.facts, (all) => all.flatMap(([name, text]) => [make("dt", {}, name), make("dd", {}, text)]));
  part("start").hidden = scene.simulation?.started ?? true;
  enable("next-timer", Boolean(scene.simulation?.nextTimer));
  if (scene.simulation) updateControls(scene.simulation);
  if (scene.trace) {
    const list = find("instance", HTMLSelectElement);
    fill(list, scene.trace.instances, (names) => names.map((name) => make("option", { value: name }, name)));
    list.value = scene.trace.instance ?? "";
  }
  updateTimeline(scene.timeline);
}

/**
 * States come from two requests, and are drawn one at a time.
 * @param {State} state
 */
function show(state) {
  const drawn = showing.then(() => redraw(state));
  showing = drawn.catch(() => undefined);
  return drawn;
}

/** @param {string} [mistake] */
function complain(mistake) {
  part("mistake").textContent = mistake ?? "";
  part("mistake").hidden = !mistake;
}

/**
 * What the user does reaches the server in order, however fast it comes.
 * @param {() => Promise<boolean>} task
 * @returns {Promise<boolean>} whether it was done
 */
function queue(task) {
  const done = acting.then(task).catch((error) => {
    complain(String(error));
    return false;
  });
  acting = done;
  return done;
}

/** @param {() => object} describe Is called when its turn has come. */
function act(describe) {
  play(false);
  return queue(async () => {
    const reply = await post(describe());
    complain(reply.mistake);
    await show(reply.state);
    return !reply.mistake;
  });
}

/**
 * @param {string} line
 * @param {boolean} playing
 * @param {number[]} given The answers so far to the questions that it asks.
 * @returns {Promise<boolean>}
 */
async function command(line, playing, given = []) {
  const reply = await post({ act: "command", line, playing, answers: { standing: standingAnswers(), given } });
  if (!playing || reply.mistake) complain(reply.mistake);
  await show(reply.state);
  if (!reply.question) return !reply.mistake;
  const answer = await askQuestion(reply.question);
  // The time that an answer takes is not the machine's.
  if (playedUntil !== undefined) playedUntil = performance.now();
  return answer !== undefined && command(line, playing, [...given, answer]);
}

/** @param {string} line */
function obey(line) {
  return queue(() => command(line, false));
}

/** @param {boolean} isPlaying */
function play(isPlaying) {
  playedUntil = isPlaying ? performance.now() : undefined;
  part("play").textContent = isPlaying ? "Pause" : "Play";
  part("play").ariaPressed = String(isPlaying);
  part("facts").ariaLive = isPlaying ? "off" : "polite";
}

async function tick() {
  if (playedUntil !== undefined) {
    const goesOn = await queue(async () => {
      if (playedUntil === undefined) return true;
      const ticks = Math.floor((performance.now() - playedUntil) / TICK_MS);
      playedUntil += ticks * TICK_MS;
      const speed = Number(find("speed", HTMLSelectElement).value);
      return !ticks || command(`wait ${Math.round(ticks * TICK_MS * speed)}ms`, true);
    });
    if (!goesOn) play(false);
  }
  setTimeout(tick, TICK_MS / 2);
}

async function listen() {
  try {
    await show(await getState(shown?.revision ?? 0));
    setTimeout(listen);
  } catch {
    // A viewer that is started again counts from the beginning.
    shown = undefined;
    setStatus("The viewer has stopped", true);
    setTimeout(listen, RETRY_MS);
  }
}

/** @type {Record<string, string>} The control that each key presses. */
const KEYS = {
  ArrowLeft: "back", ArrowRight: "forward", End: "latest", p: "play", t: "next-timer", r: "restart",
  s: "save", "+": "zoom-in", "=": "zoom-in", "-": "zoom-out", 0: "zoom-fit",
};

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  const isTyping = target instanceof Element && target.closest("input:not([type=checkbox]), select, dialog");
  if (isTyping && key === "Escape" && target instanceof HTMLInputElement) target.blur();
  // With Shift, the arrow keys are left to scroll.
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey || (event.shiftKey && key.length > 1)) return;
  if (key === "/") part("line").focus();
  else if (key === "Home") void act(() => ({ act: "seek", cursor: 1 }));
  else if (key in KEYS && part(KEYS[key]).checkVisibility()) part(KEYS[key]).click();
  else return;
  event.preventDefault();
});

connectTimeline((move) => act(() => ({ act: "seek", cursor: move(shown?.scene?.timeline.cursor ?? 0) })));
onPress("start", () => obey("start"));
onPress("restart", () => act(() => ({ act: "restart" })));
onPress("play", () => play(playedUntil === undefined));
onPress("wait", () => obey(`wait ${find("length", HTMLInputElement).value}`));
onPress("next-timer", () => queue(() => command(`wait ${shown?.scene?.simulation?.nextTimer ?? "0s"}`, false)));
onPress("command", async () => {
  const input = find("line", HTMLInputElement);
  const line = input.value;
  input.value = "";
  if (!(await obey(line)) && !input.value) input.value = line;
});
part("instance").addEventListener("change", () => {
  const instance = find("instance", HTMLSelectElement).value;
  void act(() => ({ act: "pick", instance }));
});
void listen();
void tick();
