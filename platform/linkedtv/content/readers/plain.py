"""A text file as one article."""

from linkedtv.content.readers.source import Reading, ReadOptions, Source

LONGEST_HEADLINE = 200


def read(source: Source, options: ReadOptions) -> Reading:
    text = "\n".join(line.rstrip() for line in source.text.strip().split("\n"))
    first, _, rest = text.partition("\n")
    title = first.strip("# \t") if rest and len(first) <= LONGEST_HEADLINE else source.stem
    reading = Reading(named_by_file=not options.id)
    reading.add({"id": source.stem, "kind": "article", "title": title, "text": text}, source.name)
    return reading
