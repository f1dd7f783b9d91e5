// Files made from what the page holds, so that they need nothing beside it.
const PNG_SHARPNESS = 2;
const MOST_PNG_PIXELS = 16e6; // what Safari allows a canvas

function svgFile(svg) {
  return new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" });
}

async function pngFile(svg) {
  const [width, height] = [svg.width.baseVal.value, svg.height.baseVal.value];
  const scale = Math.min(PNG_SHARPNESS, Math.sqrt(MOST_PNG_PIXELS / (width * height)));
  const [image, canvas] = [new Image(), document.createElement("canvas")];
  image.src = URL.createObjectURL(svgFile(svg));
  await image.decode();
  [canvas.width, canvas.height] = [width * scale, height * scale];
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return new Promise((resolve) => canvas.toBlob(resolve, "image/png"));
}

async function download(button) {
  const [name, holder] = [button.dataset.download, button.closest("figure, .file")];
  const [svg, link] = [holder.querySelector("svg"), document.createElement("a")];
  let file;
  if (!svg) file = new Blob([holder.querySelector("pre").textContent], { type: "application/toml" });
  else file = name.endsWith(".png") ? await pngFile(svg) : svgFile(svg);
  [link.href, link.download] = [URL.createObjectURL(file), name];
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

async function copy(button) {
  const text = button.closest(".command, .file").querySelector(":scope > :is(code, pre)");
  try {
    await navigator.clipboard.writeText(text.textContent);
    button.textContent = "Copied";
  } catch {
    getSelection().selectAllChildren(text);
    button.textContent = "Selected";
  }
  setTimeout(() => (button.textContent = "Copy"), 2000);
}
