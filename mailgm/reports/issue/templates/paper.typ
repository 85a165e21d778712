// The paper issue. paper.py describes the data. Its strings are only ever shown, and never evaluated.
#let issue = json(bytes(sys.inputs.issue))

#let ink = rgb("#1c1813")
#let red = rgb("#8c2318")
#let grey = rgb("#5c5447")
#let hairline = 0.4pt + rgb("#b9ae95")
#let tint = rgb("#f5efdf")
#let small-capitals(body, size: 7pt, fill: ink) = text(
  font: "Roboto", weight: "bold", size: size, tracking: 0.09em, fill: fill, upper(body),
)

#set document(title: issue.name)
#set text(font: ("Libertinus Serif", "Roboto", "DejaVu Sans Mono"), size: 10.5pt, fill: ink, lang: "en")
#set par(leading: 0.55em, spacing: 0.85em)
#set columns(gutter: 7mm)
#set page(
  paper: issue.paper,
  columns: 2,
  margin: (x: 17mm, top: 20mm, bottom: 21mm),
  header: context if here().page() > 1 {
    block(width: 100%, stroke: (bottom: 0.6pt + ink), inset: (bottom: 4pt), grid(
      columns: (1fr, auto),
      column-gutter: 1em,
      small-capitals(issue.title),
      small-capitals(fill: grey)[#issue.numbering #h(0.4em) · #h(0.4em) #issue.date],
    ))
  },
  footer: context block(width: 100%, stroke: (top: hairline), inset: (top: 5pt), {
    set text(size: 8.5pt, fill: grey)
    if issue.judge != "" [Write to the judge at #text(fill: ink, issue.judge)]
    h(1fr)
    [Page #counter(page).display("1 of 1", both: true)]
  }),
)
// A word that is wider than a column may break anywhere.
#show regex("[^\s\u{200b}]{38,}"): word => word.text.clusters().join(sym.zws)
#show heading: set par(justify: false)
#show heading.where(level: 1): it => block(
  width: 100%, above: 20pt, below: 8pt, sticky: true, breakable: false, stroke: (top: 1.6pt + ink), inset: (top: 7pt),
  text(size: 17pt, weight: "bold", it.body),
)
#show heading.where(level: 2): it => block(
  width: 100%, above: 17pt, below: 9pt, sticky: true,
  align(center, text(size: 14pt, weight: "regular", style: "italic", it.body)),
)

// Copy: paragraphs, lists, charts and pictures.

#let set-spans(spans) = for span in spans {
  let body = span.text
  if span.code { body = text(font: "DejaVu Sans Mono", size: 0.8em, body) }
  if span.italic { body = emph(body) }
  if span.bold { body = strong(body) }
  if span.link != "" and span.link.len() < 2000 {
    body = link(span.link, text(fill: red, body))
    // Paper can't be clicked, so the address is printed too.
    let address = span.link.trim("mailto:", at: start)
    if address != span.text { body += text(size: 0.85em, fill: grey, " (" + address + ")") }
  }
  body
}

// A chart's type shrinks until its longest line fits the column. Below a legible size, its lines wrap instead.
#let set-chart(lines) = layout(column => {
  let in-size(size) = text(font: "DejaVu Sans Mono", size: size, lines.replace(" ", "\u{a0}"))
  let size = 8pt * calc.min(1, 0.99 * column.width / calc.max(measure(in-size(8pt)).width, 1pt))
  set par(leading: 3.5pt)
  block(in-size(calc.max(size, 4.8pt)))
})

#let caption(words) = text(size: 9pt, style: "italic", fill: grey, words)

// A picture is shown as large as the room allows, unless it has too few pixels for that.
#let fitted(digest, width, height, enlarge: true) = {
  let content = read(digest, encoding: none)
  let natural = measure(image(content))
  let factor = calc.min(width / natural.width, height / natural.height)
  if not enlarge { factor = calc.min(factor, 0.75) }
  image(content, width: natural.width * factor, height: natural.height * factor)
}

#let set-blocks(blocks) = for each in blocks {
  let kind = each.kind
  if kind == "paragraph" {
    set text(dir: rtl) if each.right_to_left
    par(justify: true, set-spans(each.spans))
  } else if kind == "heading" {
    block(above: 12pt, below: 6pt, sticky: true, text(size: 12pt, weight: "bold", set-spans(each.spans)))
  } else if kind == "chart" {
    set-chart(each.text)
  } else if kind == "picture" and each.digest in issue.pictures {
    block(width: 100%, breakable: false, above: 10pt, below: 10pt, align(center, {
      layout(column => fitted(each.digest, column.width, 105mm, enlarge: false))
      if each.text != "" { block(above: 5pt, caption(each.text)) }
    }))
  } else if kind == "rule" {
    align(center, line(length: 30%, stroke: hairline))
  } else if kind == "quote" {
    block(stroke: (left: 1.5pt + red), inset: (left: 8pt, y: 2pt), text(fill: grey, set-blocks(each.children)))
  } else if kind == "bullets" {
    list(spacing: 0.65em, marker: text(fill: red)[•], ..each.children.map(item => [#set-blocks(item.children)]))
  } else if kind == "numbers" {
    enum(spacing: 0.65em, start: each.start, ..each.children.map(item => [#set-blocks(item.children)]))
  } else if kind == "table" {
    set text(size: 9pt)
    show table.cell.where(y: 0): strong
    table(
      columns: each.children.first().children.len(),
      stroke: (x, y) => (bottom: if y == 0 { 0.7pt + ink } else { hairline }),
      inset: 4pt,
      ..each.children.map(row => row.children.map(cell => [#set-spans(cell.spans)])).flatten(),
    )
  }
}

#let set-articles(articles) = for (place, article) in articles.enumerate() {
  if place > 0 { block(width: 100%, sticky: true, align(center, text(fill: red, tracking: 0.3em, "***"))) }
  let has-author = article.author != ""
  if has-author and article.has_title { block(sticky: true, small-capitals(fill: red, "By " + article.author)) }
  set-blocks(article.blocks)
  if has-author and not article.has_title { align(right, emph("— " + article.author)) }
  if article.answer.len() > 0 {
    block(width: 100%, stroke: (left: 1.5pt + red), inset: (left: 8pt, y: 2pt), {
      block(sticky: true, below: 5pt, small-capitals(fill: red)[The editor replies])
      emph(set-blocks(article.answer))
    })
  }
}

// Games.

// An order that failed is underlined, as postal zines print it.
#let set-orders(groups) = for group in groups {
  set text(size: 9.5pt)
  set par(leading: 0.42em, spacing: 0.5em, hanging-indent: 1em)
  if group.lines.len() == 0 {
    block(above: 7pt, below: 7pt, par(group.heading))
    continue
  }
  block(width: 100%, above: 9pt, below: 9pt, breakable: group.lines.len() > 6, {
    block(width: 100%, below: 4pt, sticky: true, stroke: (bottom: hairline), inset: (bottom: 3pt), strong(group.heading))
    for order in group.lines {
      par(if order.failed { underline(offset: 1.5pt, order.text) } else { order.text })
      for note in order.notes {
        let style = (size: 8.5pt, style: "italic", fill: if order.failed { red } else { grey })
        pad(left: 1em, par(hanging-indent: 0pt, text(..style, note)))
      }
    }
  })
}

#let set-passage(passage) = {
  if passage.heading != "" {
    block(above: 12pt, below: 6pt, sticky: true, small-capitals(size: 7.5pt, fill: red, passage.heading))
  }
  if passage.byline != "" { block(below: 5pt, sticky: true, text(size: 9.5pt, strong(passage.byline))) }
  if "groups" in passage {
    set-orders(passage.groups)
  } else if "rows" in passage {
    set text(size: 9.5pt)
    set par(leading: 0.42em, spacing: 0.55em, hanging-indent: 1em)
    for (name, rest) in passage.rows { par(strong(name) + rest) }
  } else {
    set-blocks(passage.blocks)
  }
}

// A map floats across both columns, to the foot of the first page that has room. So it never comes before its game.
// A big board that is wider than it is high is turned on its side and fills a page, so that its names can be read.
#let set-map(map) = place(bottom + center, float: true, scope: "parent", clearance: 14pt, layout(page => {
  let natural = measure(image(read(map.digest, encoding: none)))
  if natural.width > 1500pt and natural.width > 1.15 * natural.height {
    rotate(-90deg, reflow: true, box(stroke: 0.6pt + ink, fitted(map.digest, 0.97 * page.height, page.width)))
  } else {
    let share = if natural.width > 1500pt { 0.97 } else { 0.765 }
    box(stroke: 0.6pt + ink, fitted(map.digest, page.width, share * page.height))
  }
  block(above: 5pt, caption(map.caption))
}))

#let set-game(game) = {
  block(sticky: true, text(size: 9pt, fill: grey, game.variant + ", number " + game.number))
  for turn in game.turns {
    heading(level: 2, outlined: false, bookmarked: true, turn.title)
    for (place, passage) in turn.passages.enumerate() {
      set-passage(passage)
      if place == 0 and turn.map != none and turn.map.digest in issue.pictures { set-map(turn.map) }
    }
    if turn.passages.len() == 0 and turn.map != none and turn.map.digest in issue.pictures { set-map(turn.map) }
  }
  if game.next != "" {
    block(width: 100%, breakable: false, above: 12pt, fill: tint, inset: 8pt, {
      align(center, text(size: 9.5pt, strong(game.next)))
    })
  }
}

// The parts that every issue has.

#let ruled(columns, cells) = {
  set text(size: 9.5pt)
  set par(leading: 0.42em)
  set table.cell(breakable: false)
  table(columns: columns, stroke: (x, y) => (bottom: hairline), inset: (x, y) => (y: 4pt, left: x * 7pt), ..cells.flatten())
}

#let set-deadlines() = ruled((1fr,), issue.deadlines.map(each => [#strong(each.game), #emph(each.phase) \ #each.when]))

#let set-openings() = {
  for opening in issue.openings {
    block(breakable: false, stroke: (left: 1.5pt + red), inset: (left: 8pt, y: 2pt))[
      #strong(opening.game) (#opening.variant): #text(fill: red, strong(lower(opening.wanted))) \
      #text(size: 9.5pt, opening.details)
    ]
  }
  if issue.openings.len() == 0 { par[No game needs players now.] }
  par(issue.standbys)
}

#let set-register() = {
  ruled((auto, 1fr), issue.register.map(each => (
    strong(each.marked), [#each.game (#each.variant), #emph(each.state)],
  )))
  if issue.register.any(each => not each.official) { text(size: 8.5pt, fill: grey, issue.own_numbers) }
}

#let masthead = layout(page => {
  let in-size(size) = text(size: size, weight: "bold", tracking: 0.02em, upper(issue.title))
  let size = 58pt * calc.min(1, 0.97 * page.width / measure(in-size(58pt)).width)
  set align(center)
  set block(spacing: 0pt)
  line(length: 100%, stroke: 4pt + ink)
  block(above: 20pt, below: 13pt, in-size(calc.max(size, 24pt)))
  block(below: 13pt, text(size: 12.5pt, style: "italic", fill: grey)[A journal of postal Diplomacy])
  block(width: 100%, stroke: (top: 0.6pt + ink, bottom: 1.6pt + ink), inset: (y: 6pt), {
    small-capitals(size: 8pt, issue.numbering)
    h(1fr)
    small-capitals(size: 8pt, issue.date)
  })
})

#let contents = block(width: 100%, fill: tint, inset: 10pt, context {
  block(below: 9pt, small-capitals(size: 8pt, fill: red)[In this issue])
  for (chapter, found) in issue.chapters.zip(query(heading.where(level: 1))) {
    let start = found.location()
    block(above: 6.5pt, below: 6.5pt, breakable: false, {
      link(start)[#chapter.heading #box(width: 1fr, repeat(gap: 2pt, text(fill: grey)[.])) #strong[#start.page()]]
      if chapter.note != "" { block(above: 4pt, inset: (left: 8pt), text(size: 8.5pt, caption(chapter.note))) }
    })
  }
})

#place(top + center, float: true, scope: "parent", clearance: 16pt, masthead)
#contents
#for chapter in issue.chapters {
  heading(level: 1, chapter.heading)
  if chapter.form == "game" {
    set-game(chapter.game)
  } else if chapter.form == "deadlines" {
    set-deadlines()
  } else if chapter.form == "openings" {
    set-openings()
  } else if chapter.form == "register" {
    set-register()
  } else {
    set-articles(chapter.articles)
  }
}
#if issue.judge != "" {
  block(width: 100%, breakable: false, above: 18pt, fill: tint, inset: 10pt, text(size: 9.5pt)[
    #block(below: 7pt, small-capitals(size: 8pt, fill: red)[How to take part])
    Write to *#issue.judge*. The one word SUBSCRIBE brings you every issue, LIST shows the games, and HELP tells the rest.
  ])
}
