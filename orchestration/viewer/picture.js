// The belief graph. Its shapes come laid out, and only their colours are chosen here.

function drawPicture(game, step, paint) {
  const { width, height, backdrop, shapes, frames } = game.picture;
  const drawn = [...backdrop, ...frames[step].map((number) => shapes[number])];
  const children = drawn.map(([tag, attributes, text, whole]) => {
    const shape = svgEl(tag, {}, text, whole && svgEl("title", {}, whole));
    for (const [name, value] of attributes) {
      if (name === "fill" || name === "stroke") paint(shape, name, value);
      else shape.setAttribute(name, value);
    }
    return shape;
  });
  const frame = { width, height, viewBox: `0 0 ${width} ${height}`, role: "img", fill: "none" };
  const pen = { "font-family": run.font, "stroke-linecap": "round", "stroke-linejoin": "round" };
  const label = { "aria-label": `Beliefs, ${game.steps[step].label.toLowerCase()}` };
  return svgEl("svg", { ...frame, ...pen, ...label }, children);
}

function showPicture(game, step) {
  const themed = (shape, name, colour) => shape.style.setProperty(name, `var(--${colour})`);
  const picture = drawPicture(game, step, themed);
  fill("picture", picture);
  // In a window too small for the whole picture, the speaker's panel is brought into sight.
  const [frame, scale] = [byId("picture"), picture.clientWidth / game.picture.width];
  const [x, y, width, height] = game.picture.panels[game.steps[step].seat].map((length) => length * scale);
  frame.scrollTo(x - Math.max(frame.clientWidth - width, 0) / 2, Math.min(y + height - frame.clientHeight + 8, y - 8));
}

function savePicture(game, step) {
  const light = (shape, name, colour) => shape.setAttribute(name, run.palette[colour]);
  const picture = drawPicture(game, step, light);
  for (const tip of picture.querySelectorAll("title")) tip.remove();
  const file = new Blob([new XMLSerializer().serializeToString(picture)], { type: "image/svg+xml" });
  const link = el("a");
  link.href = URL.createObjectURL(file);
  link.download = `${game.id}-${game.steps[step].label.toLowerCase().replaceAll(" ", "-")}.svg`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}
