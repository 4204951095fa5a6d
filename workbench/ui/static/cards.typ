// Draws the pages that cards.json lays out. What users wrote is only ever data here, never markup.
#let job = json("cards.json")
#let (w, h, bleed) = (job.width * 1mm, job.height * 1mm, job.bleed * 1mm)
#let unit = w / 63
#let edge = 3mm
#let room = w - 2 * edge - 3 * unit
#let (head, foot) = (10 * unit, 5 * unit + 1mm)
#let art-height(face) = if face.art == none { 0mm } else { 0.34 * h }
#let text-height(face) = h - 2 * edge - head - foot - art-height(face) - 2 * unit
#let name-width(face) = room - if face.cost == "" { 0mm } else { head - unit }
#let ink = rgb("#1f2329")

#set document(title: job.title, keywords: job.mark, date: none)
#set page(width: job.paper.at(0) * 1mm, height: job.paper.at(1) * 1mm, margin: 0mm, fill: white)
#set text(font: "Libertinus Serif", fill: ink, top-edge: 0.8em, bottom-edge: -0.2em)
#set par(leading: 0.18em, spacing: 0.6em)

#let shapes = (
  coin: circle(radius: 0.45em, fill: rgb("#f0c84b"), stroke: 0.07em + ink),
  card: rect(width: 0.68em, height: 0.92em, radius: 0.1em, fill: rgb("#b9d6ee"), stroke: 0.07em + ink),
  point: polygon(fill: rgb("#4fb286"), stroke: 0.06em + ink, ..range(10).map(n => {
    let reach = if calc.even(n) { 0.52em } else { 0.23em }
    (0.5em + reach * calc.sin(n * 36deg), 0.52em - reach * calc.cos(n * 36deg))
  })),
  play: polygon(fill: rgb("#e98a6f"), stroke: 0.07em + ink, (0em, 0em), (0.8em, 0.45em), (0em, 0.9em)),
  buy: polygon(fill: rgb("#c9b2e8"), stroke: 0.07em + ink, (0em, 0.1em), (1em, 0.1em), (0.8em, 0.9em), (0.2em, 0.9em)),
)
#let icon(name) = box(baseline: 0.13em, inset: (x: 0.06em), if name in job.icons {
  image(job.icons.at(name), height: 0.95em)
} else { shapes.at(name) })

#let wording(face) = for (at, piece) in face.pieces.enumerate() {
  if calc.odd(at) { icon(piece) } else { piece.split("\n").join(parbreak()) }
}

// The first of the sizes at which the content fits, and no word of it is wider than its box.
#let size-for(content, words, width, height, largest) = {
  let steps = range(int((largest - job.smallest) * 4) + 1).map(n => largest - n / 4)
  let widest = calc.max(0pt, ..words.map(word => measure(text(size: 10pt, word)).width))
  steps.find(size => (
    widest * size / 10 <= width
      and measure(block(width: width, text(size: size * 1pt, content))).height <= height
  ))
}

#let sizes(face) = {
  let large = calc.round(13 * calc.sqrt(unit / 1mm))
  let words = face.words.map(pieces => wording((pieces: pieces)))
  (
    name: size-for(strong(face.name), face.name.split().map(strong), name-width(face), head - unit, large + 1),
    text: size-for(wording(face), words, room, text-height(face), if face.is-short { 1.75 * large } else { large }),
    kind: size-for(smallcaps(face.kind), face.kind.split().map(smallcaps), room, foot - unit, large - 3),
    cost: size-for(strong(face.cost), (strong(face.cost),), head - 3 * unit, head, large + 1),
  )
}

#let boxed(x, y, width, height, side, content) = place(
  dx: x, dy: y, block(width: width, height: height, align(side + horizon, content)),
)

#let front(face) = {
  let (colour, left-edge) = (rgb(face.colour), edge + 1.5 * unit)
  let sized(part, content) = text(size: face.sizes.at(part) * 1pt, content)
  place(dx: -bleed, dy: -bleed, rect(width: w + 2 * bleed, height: h + 2 * bleed, fill: colour))
  place(dx: edge, dy: edge + head, rect(
    width: w - 2 * edge, height: h - 2 * edge - head - foot, radius: 1.5mm, fill: white,
  ))
  boxed(left-edge, edge, name-width(face), head - unit, left, sized("name", strong(face.name)))
  if face.cost != "" {
    let (x, across) = (w - edge - head + unit, head - unit)
    place(dx: x, dy: edge, circle(radius: across / 2, fill: rgb("#f7dc7a"), stroke: 0.3mm + ink))
    boxed(x, edge, across, across, center, sized("cost", strong(face.cost)))
  }
  if face.art != none {
    place(dx: edge, dy: edge + head, block(radius: (top: 1.5mm), clip: true, image(
      face.art, width: w - 2 * edge, height: art-height(face), fit: "cover",
    )))
  }
  let top = edge + head + art-height(face) + unit
  boxed(left-edge, top, room, text-height(face), center, sized("text", wording(face)))
  boxed(left-edge, h - edge - foot + unit, room, foot - unit, center, sized("kind", smallcaps(face.kind)))
}

#let back = {
  let whole = (width: w + 2 * bleed, height: h + 2 * bleed)
  if job.back != none {
    place(dx: -bleed, dy: -bleed, image(job.back, fit: "cover", ..whole))
  } else {
    let cream = rgb("#f3efe6")
    place(dx: -bleed, dy: -bleed, rect(fill: rgb("#3d4a6b"), ..whole))
    place(dx: 4mm, dy: 4mm, rect(width: w - 8mm, height: h - 8mm, radius: 2mm, stroke: 0.4mm + cream))
    context {
      let size = size-for(job.title, job.title.split(), w - 12mm, h - 12mm, 24)
      if size != none { boxed(6mm, 6mm, w - 12mm, h - 12mm, center, text(size: size * 1pt, fill: cream, job.title)) }
    }
  }
}

#if job.pages.len() == 0 { context [#metadata(job.faces.map(sizes)) <sizes>] }
#for (number, sheet) in job.pages.enumerate() {
  if number > 0 { pagebreak() }
  for (face, x, y) in sheet.cards {
    place(dx: x * 1mm, dy: y * 1mm, block(width: w, height: h, if face == none { back } else { front(job.faces.at(face)) }))
  }
  for (x1, y1, x2, y2) in sheet.marks {
    place(line(start: (x1 * 1mm, y1 * 1mm), end: (x2 * 1mm, y2 * 1mm), stroke: 0.2mm))
  }
}
