// Lets a finger set the four edges of the crop form.
import { find, on } from "./page.js";

const EDGES = ["left", "top", "right", "bottom"];
const SMALLEST = 5;

const read = (form) => Object.fromEntries(EDGES.map((edge) => [edge, Number(form.elements[edge].value)]));
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

function draw() {
  const form = find(".crop-area")?.closest("form");
  if (!form) return;
  for (const [edge, value] of Object.entries(read(form))) find(".crop-area").style.setProperty(`--${edge}`, `${value}%`);
}

function moved(box, from, to) {
  const x = clamp(to.x - from.x, -box.left, 100 - box.right);
  const y = clamp(to.y - from.y, -box.top, 100 - box.bottom);
  return { left: box.left + x, top: box.top + y, right: box.right + x, bottom: box.bottom + y };
}

function between(a, b) {
  return { left: Math.min(a.x, b.x), top: Math.min(a.y, b.y), right: Math.max(a.x, b.x), bottom: Math.max(a.y, b.y) };
}

on("pointerdown", ".crop-area", (area, start) => {
  const form = area.closest("form");
  const frame = area.getBoundingClientRect();
  const place = ({ x, y }) => ({
    x: clamp((100 * (x - frame.left)) / frame.width, 0, 100),
    y: clamp((100 * (y - frame.top)) / frame.height, 0, 100),
  });
  const box = read(form);
  const held = start.target.dataset.edges;
  const whole = box.right - box.left === 100 && box.bottom - box.top === 100;
  const moving = start.target.matches(".crop-box") && !whole;
  const opposite = held && { x: held.includes("left") ? box.right : box.left, y: held.includes("top") ? box.bottom : box.top };
  area.setPointerCapture(start.pointerId);
  area.onpointermove = (event) => {
    const next = moving ? moved(box, place(start), place(event)) : between(opposite || place(start), place(event));
    if (next.right - next.left < SMALLEST || next.bottom - next.top < SMALLEST) return;
    EDGES.forEach((edge) => (form.elements[edge].value = Math.round(next[edge])));
    draw();
  };
  area.onlostpointercapture = () => (area.onpointermove = null);
});
on("input", ".edges", draw);
document.addEventListener("htmx:afterSwap", draw);
draw();
