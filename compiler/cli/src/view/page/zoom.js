// The picture's size, and moving about in it.

import { onPress, part } from "./dom.js";

const MARGIN = 44;
/** How many pixels one key moves the picture. */
const STRIDE = 80;
const canvas = part("canvas");
/** @type {SVGSVGElement | undefined} */
let picture;
/** @type {number | undefined} Until the user chooses one, it follows the window. */
let chosen;

function fitting() {
  const { width = 1, height = 1 } = picture?.viewBox.baseVal ?? {};
  return Math.min((canvas.offsetWidth - MARGIN) / width, (canvas.offsetHeight - MARGIN) / height, 1.4);
}

// The picture is not fitted below 70%, where labels get hard to read. It scrolls instead.
const scale = () => chosen ?? Math.max(fitting(), 0.7);

function resize() {
  if (!picture) return;
  const { width, height } = picture.viewBox.baseVal;
  picture.setAttribute("width", String(width * scale()));
  picture.setAttribute("height", String(height * scale()));
}

/** @param {SVGSVGElement} svg */
export function adopt(svg) {
  picture = svg;
  resize();
}

/**
 * @param {number} factor
 * @param {number} x The point of the canvas that stays where it is.
 * @param {number} y
 */
function zoom(factor, x = canvas.clientWidth / 2, y = canvas.clientHeight / 2) {
  const [across, down] = [(canvas.scrollLeft + x) / canvas.scrollWidth, (canvas.scrollTop + y) / canvas.scrollHeight];
  chosen = Math.min(Math.max(scale() * factor, 0.05), 4);
  resize();
  canvas.scrollTo(across * canvas.scrollWidth - x, down * canvas.scrollHeight - y);
}

/**
 * @param {number} across
 * @param {number} down
 */
export function pan(across, down) {
  canvas.scrollBy(across * STRIDE, down * STRIDE);
}

/**
 * Returns how far to scroll along one axis to bring a span into view, or nothing if it is too long.
 * @param {number[]} ends Measured from the view's edge.
 * @param {number} room
 */
function shortfall(ends, room) {
  const [first, last] = [Math.min(...ends), Math.max(...ends)];
  const spare = room - (last - first);
  if (spare < 0) return undefined;
  const margin = Math.min(MARGIN, spare / 2);
  return first >= margin && last <= room - margin ? 0 : first - spare / 2;
}

/**
 * Scrolls so that all the elements are in view, if they fit.
 * @param {Element[]} elements
 * @returns {boolean} whether they do
 */
export function reveal(elements) {
  if (!elements.length) return false;
  const [boxes, view] = [elements.map((it) => it.getBoundingClientRect()), canvas.getBoundingClientRect()];
  const across = shortfall(boxes.flatMap((box) => [box.left - view.left, box.right - view.left]), canvas.clientWidth);
  const down = shortfall(boxes.flatMap((box) => [box.top - view.top, box.bottom - view.top]), canvas.clientHeight);
  if (across === undefined || down === undefined) return false;
  canvas.scrollBy(across, down);
  return true;
}

onPress("zoom-in", () => zoom(1.25));
onPress("zoom-out", () => zoom(0.8));
onPress("zoom-fit", () => zoom(fitting() / scale()));
new ResizeObserver(resize).observe(canvas, { box: "border-box" });

canvas.addEventListener("wheel", (event) => {
  if (!event.ctrlKey && !event.metaKey) return;
  event.preventDefault();
  const view = canvas.getBoundingClientRect();
  zoom(Math.exp(-event.deltaY / 400), event.clientX - view.x, event.clientY - view.y);
}, { passive: false });
