// Files made from what the page holds, so that they need nothing beside it.
const SHARPNESS = { png: 2, pdf: 4 };
const MOST_PIXELS = 16e6; // what Safari allows a canvas
const POINTS_A_PIXEL = 0.75;

/** @param {SVGSVGElement} svg */
function svgFile(svg) {
  return new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" });
}

/** @param {SVGSVGElement} svg */
function sizeOf(svg) {
  return ["width", "height"].map((side) => Number(svg.getAttribute(side)));
}

/**
 * @param {SVGSVGElement} svg
 * @param {number} sharpness
 */
async function painted(svg, sharpness) {
  const [[width, height], image, canvas] = [sizeOf(svg), new Image(), document.createElement("canvas")];
  const scale = Math.min(sharpness, Math.sqrt(MOST_PIXELS / (width * height)));
  image.src = URL.createObjectURL(svgFile(svg));
  await image.decode();
  [canvas.width, canvas.height] = [width * scale, height * scale];
  const context = canvas.getContext("2d");
  if (!context) throw new Error("the browser cannot paint");
  context.drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return context;
}

/**
 * @param {SVGSVGElement} svg
 * @returns {Promise<Blob>}
 */
async function pngFile(svg) {
  const { canvas } = await painted(svg, SHARPNESS.png);
  return new Promise((resolve) => canvas.toBlob((file) => file && resolve(file), "image/png"));
}

/**
 * One page of the figure's size, which holds it as an image.
 * @param {SVGSVGElement} svg
 */
async function pdfFile(svg) {
  const context = await painted(svg, SHARPNESS.pdf);
  const { width, height } = context.canvas;
  const colours = context.getImageData(0, 0, width, height).data.filter((_, at) => at % 4 < 3);
  const packed = await new Response(new Blob([colours]).stream().pipeThrough(new CompressionStream("deflate"))).blob();
  const [across, down] = sizeOf(svg).map((side) => side * POINTS_A_PIXEL);
  /** @type {(keys: string, data: Blob) => BlobPart[]} */
  const stream = (keys, data) => [`<<${keys}/Length ${data.size}>>\nstream\n`, data, "\nendstream"];
  const image = `/Type/XObject/Subtype/Image/Width ${width}/Height ${height}/ColorSpace/DeviceRGB/BitsPerComponent 8`;
  const objects = [
    ["<</Type/Catalog/Pages 2 0 R>>"],
    ["<</Type/Pages/Kids[3 0 R]/Count 1>>"],
    [`<</Type/Page/Parent 2 0 R/MediaBox[0 0 ${across} ${down}]/Contents 4 0 R/Resources<</XObject<</I 5 0 R>>>>>>`],
    stream("", new Blob([`${across} 0 0 ${down} 0 0 cm /I Do`])),
    stream(`${image}/Filter/FlateDecode`, packed),
  ];
  let [file, index] = [new Blob(["%PDF-1.4\n"]), `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`];
  objects.forEach((parts, at) => {
    index += `${String(file.size).padStart(10, "0")} 00000 n \n`;
    file = new Blob([file, `${at + 1} 0 obj\n`, ...parts, "\nendobj\n"]);
  });
  const end = `trailer\n<</Size ${objects.length + 1}/Root 1 0 R>>\nstartxref\n${file.size}\n%%EOF\n`;
  return new Blob([file, index, end], { type: "application/pdf" });
}

/** @param {HTMLElement} button */
async function download(button) {
  const [name, holder] = [button.dataset.download ?? "", button.closest("figure, .file") ?? document];
  const [svg, link] = [holder.querySelector("svg"), document.createElement("a")];
  const make = name.endsWith(".png") ? pngFile : name.endsWith(".pdf") ? pdfFile : svgFile;
  const file = svg ? await make(svg) : new Blob([one(holder, "pre").textContent], { type: "application/toml" });
  [link.href, link.download] = [URL.createObjectURL(file), name];
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

/** @param {HTMLElement} button */
async function copy(button) {
  const text = one(button.closest(".command, .file") ?? document, ":scope > :is(code, pre)");
  try {
    await navigator.clipboard.writeText(text.textContent);
    button.textContent = "Copied";
  } catch {
    getSelection()?.selectAllChildren(text);
    button.textContent = "Selected";
  }
  setTimeout(() => {
    button.textContent = "Copy";
  }, 2000);
}
