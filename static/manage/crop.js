// Dragging across the picture writes the crop field, and typing in the field moves the frame.
const cropper = document.querySelector(".cropper");
const frame = cropper.querySelector("span");
const field = document.querySelector("#id_crop");
const SMALLEST_DRAG = 0.03;

function show() {
  const [left, top, right, bottom] = field.value.split(",").map(Number);
  frame.hidden = !(left < right && top < bottom);
  frame.style.inset = [top, 1 - right, 1 - bottom, left].map((edge) => `${edge * 100}%`).join(" ");
}

function point(event) {
  const box = cropper.getBoundingClientRect();
  const within = (share) => Math.min(1, Math.max(0, share));
  return [within((event.clientX - box.left) / box.width), within((event.clientY - box.top) / box.height)];
}

function drag([x0, y0], [x1, y1]) {
  if (Math.min(Math.abs(x1 - x0), Math.abs(y1 - y0)) < SMALLEST_DRAG) return;
  const edges = [Math.min(x0, x1), Math.min(y0, y1), Math.max(x0, x1), Math.max(y0, y1)];
  field.value = edges.map((edge) => edge.toFixed(3)).join(",");
  show();
}

if (field) {
  let start;
  cropper.addEventListener("pointerdown", (event) => {
    start = point(event);
    cropper.setPointerCapture(event.pointerId);
  });
  cropper.addEventListener("pointermove", (event) => {
    if (cropper.hasPointerCapture(event.pointerId)) drag(start, point(event));
  });
  document.querySelector("#uncrop").addEventListener("click", () => {
    field.value = "";
    show();
  });
  field.addEventListener("input", show);
  show();
}
