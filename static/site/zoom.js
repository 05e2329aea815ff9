// Zooms the two pictures of a comparison. The slider and a tap zoom both; a pinch zooms one, to match their scales.
import { find, on } from "./page.js";

const MOST = 6;
const TAP_ZOOM = 2.5;
const TAP_SLACK_PX = 6;
const views = new WeakMap();
const fingers = new Map();
let travelled = 0;

const view = (pane) => views.get(pane) ?? { zoom: 1, x: 0, y: 0 };

function change(pane, changes) {
  const next = { ...view(pane), ...changes };
  next.zoom = Math.min(Math.max(next.zoom, 1), MOST);
  const within = (shift, side) => Math.sign(shift) * Math.min(Math.abs(shift), (side * (next.zoom - 1)) / 2);
  [next.x, next.y] = [within(next.x, pane.clientWidth), within(next.y, pane.clientHeight)];
  views.set(pane, next);
  pane.classList.toggle("zoomed", next.zoom > 1);
  find("img", pane).style.transform = `translate(${next.x}px, ${next.y}px) scale(${next.zoom})`;
}

function zoomBoth(zoom) {
  find(".zoom input").value = zoom;
  document.querySelectorAll(".pane").forEach((pane) => change(pane, { zoom }));
}

on("input", ".zoom input", (slider) => zoomBoth(Number(slider.value)));
on("pointerdown", ".pane", (pane, event) => {
  if (event.isPrimary) fingers.clear();
  travelled = 0;
  fingers.set(event.pointerId, event);
  pane.setPointerCapture(event.pointerId);
});
on("lostpointercapture", ".pane", (_, event) => fingers.delete(event.pointerId));
on("pointermove", ".pane", (pane, event) => {
  const last = fingers.get(event.pointerId);
  if (!last) return;
  fingers.set(event.pointerId, event);
  const gap = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
  const other = [...fingers.values()].find((finger) => finger !== event);
  const { zoom, x, y } = view(pane);
  travelled += gap(event, last);
  if (other) change(pane, { zoom: (zoom * gap(event, other)) / (gap(last, other) || 1) });
  else change(pane, { x: x + event.x - last.x, y: y + event.y - last.y });
});
on("click", ".pane", (pane, event) => {
  event.preventDefault();
  if (travelled < TAP_SLACK_PX) zoomBoth(view(pane).zoom > 1 ? 1 : TAP_ZOOM);
});
