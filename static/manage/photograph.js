// Taking or choosing a photo sends it, so that each product costs one tap.
const shoot = document.querySelector(".shoot");
shoot.addEventListener("change", () => {
  shoot.setAttribute("aria-busy", "true");
  shoot.requestSubmit();
});
addEventListener("pageshow", () => {
  shoot.removeAttribute("aria-busy");
  shoot.reset();
});
