"""The commands and their help. Each imports its job only when it runs."""

from typing import Any

import click

from . import options


@click.group(
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="kalends", message="kalends %(version)s")
@click.pass_context
def kalends(context: click.Context) -> None:
    """Date, attribute and search documents by their wording.

    A CORPUS is a table (CSV, TSV, Excel, JSON Lines, Parquet), an XML file (TEI, EpiDoc, CEI,
    PAGE, ALTO), a .txt file, or a folder of .txt or XML files. To begin:

    \b
      kalends demo
      kalends inspect charters.xlsx
      kalends date charters.xlsx --out dates.csv --report report.html
    """
    if context.invoked_subcommand is None:
        click.echo(context.get_help())


@kalends.command(cls=options.CorpusCommand)
@options.corpus
@options.file_option(
    "--out", "Write the documents to a .csv, .tsv, .xlsx, .jsonl or .parquet file."
)
@options.file_option("--save-settings", "Start a .toml file for --settings, with these options.")
@click.option("--show", metavar="ID", multiple=True, help="Print this text whole; may be repeated.")
@click.option("--all-findings", is_flag=True, help="List every likely leak, not only examples.")
@click.option("--no-dates", is_flag=True, help="Read no dates, as for a corpus of authors.")
@options.reading_with_dates
def inspect(**given: Any) -> None:
    """Show what is read from a corpus, and likely mistakes in it."""
    from .inspect_command import run

    run(**given)


@kalends.command(cls=options.CorpusCommand)
@options.corpus
@options.out
@options.report
@options.edition
@options.group
@options.method
@options.level
@options.using
@options.more_documents("--undated", "More documents to date, in another file or folder.")
@options.wider_than
@options.models
@click.option("--all", "everything", is_flag=True, help="With --model, date the dated ones too.")
@options.limits
@options.learn_stated
@options.damage
@options.reading_with_dates
@options.decisions
def date(**given: Any) -> None:
    """Learn from the dated documents, and date the rest."""
    from .estimate_commands import run

    run("date", **given)


@kalends.command(cls=options.CorpusCommand)
@options.corpus
@click.option(
    "--label",
    metavar="COLUMN",
    multiple=True,
    help="The column to fill in, such as author; may be repeated.",
)
@options.kind
@options.out
@options.report
@options.edition
@options.group
@options.method
@options.level
@options.using
@options.unknown
@options.compare
@options.more_documents("--unlabelled", "More documents to label, in another file or folder.")
@options.models
@options.damage
@options.reading
@options.decisions
def attribute(**given: Any) -> None:
    """Fill in a missing author, grade, measurement or other label."""
    from .estimate_commands import attribute

    attribute(**given)


@kalends.command(cls=options.CorpusCommand)
@options.corpus
@click.option("--label", metavar="COLUMN", help="The column of known authors or other labels.")
@click.option("--claim", metavar="NAME", help="Ask whether each unlabelled document is by NAME.")
@click.option("--claims", metavar="COLUMN", help="Or take each one's claim from this column.")
@options.out
@options.group
@options.unknown
@options.compare
@options.more_documents("--unlabelled", "More documents in question, in a file or folder.")
@options.models
@options.damage
@options.reading
@options.decisions
def verify(**given: Any) -> None:
    """Answer "is this by X?", with the other authors as impostors."""
    from .verify_command import run

    run(**given)


@kalends.command(cls=options.CorpusCommand)
@options.corpus
@options.out
@options.report
@options.edition
@options.group
@options.level
@options.more_documents("--unlocated", "More documents to locate, in another file or folder.")
@options.models
@options.coordinates
@click.option("--names", metavar="COLUMN", help="The column of place names, for table and map.")
@options.damage
@options.reading
@options.decisions
def locate(**given: Any) -> None:
    """Learn from the documents with coordinates, and locate the rest."""
    from .estimate_commands import run

    run("locate", places=True, **given)


@kalends.command(cls=options.CorpusCommand)
@options.corpus
@options.out
@click.option("--of", metavar="ID", multiple=True, help="Only for this document; may be repeated.")
@options.file_option("--queries", "Only for the documents in another file or folder.", "PATH")
@click.option(
    "-n",
    "--count",
    type=click.IntRange(min=1),
    metavar="N",
    help="Neighbours for each document; by default 5.",
)
@click.option(
    "--min-similarity",
    type=click.FloatRange(0, 1, min_open=True),
    metavar="SHARE",
    help="List all neighbours that are so similar or, with -n, the nearest of them.",
)
@click.option("--group", metavar="COLUMN", help="Skip neighbours with the same value here.")
@options.models
@options.similarity
@options.reading
def neighbors(**given: Any) -> None:
    """List the documents closest in wording to each document."""
    from .neighbors_command import run

    run(**given)


@kalends.command(cls=options.CorpusCommand)
@options.corpus
@click.option("--label", metavar="COLUMN", help="Follow this column, such as author, not the date.")
@options.kind
@options.unknown
@click.option(
    "--of",
    metavar="ID",
    multiple=True,
    help="Read this document, not those without a date or label; may be repeated.",
)
@options.file_option("--queries", "Read the documents in another file or folder.", "PATH")
@click.option(
    "--group",
    metavar="COLUMN",
    help="The column of works or archives. A known document is read without its own.",
)
@click.option("--window", type=click.IntRange(min=1), metavar="N", help="Words in a window.")
@click.option("--step", type=click.IntRange(min=1), metavar="N", help="Words between two starts.")
@options.out
@options.file_option("--windows", "Also write a table with a row for each window.")
@options.file_option("--plot", "Draw one document in a .png, .svg or .pdf file.")
@options.method
@options.using
@options.file_option("--model", "Use a model that `date` or `attribute` kept with --save.")
@options.learn_stated
@options.damage
@options.reading_with_dates
@options.decisions
def rolling(**given: Any) -> None:
    """Find where a text passes from one hand, or one time, to another."""
    from .rolling_command import run

    run(**given)


@kalends.command(cls=options.CorpusCommand)
@options.corpus
@options.out
@options.file_option(
    "--unique", "Write the kept rows, unchanged, to a file, a new folder of shards, or -.", "PATH"
)
@click.option(
    "--keep",
    metavar="RULE",
    help="Which copy to keep: longest (the default), first, max:COLUMN or min:COLUMN.",
)
@options.file_option(
    "--others",
    "Drop what copies or contains one of these texts, and not the corpus's own copies.",
    "PATH",
    multiple=True,
)
@click.option("--others-text", metavar="COLUMN", help="Their column of texts, if it differs.")
@click.option(
    "--cut-repeats",
    type=click.IntRange(min=5),
    metavar="N",
    help="Also cut out the passages of N or more words that an earlier document has.",
)
@click.option("--count-common", is_flag=True, help="Count wording that many documents share.")
@click.option("--fold", is_flag=True, help="Ignore ligatures, accents, hyphenation and the like.")
@click.option(
    "--min-similarity",
    type=click.FloatRange(0, 1, min_open=True),
    default=0.7,
    show_default=True,
    metavar="SHARE",
    help="The share of their runs of words that copies have in common; 1 is the same text.",
)
@click.option(
    "--order",
    type=click.IntRange(min=1),
    metavar="N",
    help="Compare runs of so many words or letters; by default 2 words or 6 letters.",
)
@click.option(
    "--unit",
    type=click.Choice(["word", "char"]),
    default="word",
    help="Use char where many words are misread, as after OCR.",
)
@options.reading
def copies(**given: Any) -> None:
    """Find clusters of copies, and write the corpus without them.

    CORPUS may also be a folder of JSON Lines or Parquet shards, or - for standard input.
    """
    from .copies_command import run

    run(**given)


@kalends.command("map", cls=options.CorpusCommand)
@options.corpus
@click.option(
    "--by",
    type=click.Choice(["style", "wording"], case_sensitive=False),
    default="style",
    help="Compare the rates of the commonest words (the default), or the whole vocabulary.",
)
@click.option(
    "--layout",
    type=click.Choice(["auto", "tsne", "pca"], case_sensitive=False),
    default="auto",
    help="Keep each document beside its nearest (tsne), or show the two main components (pca).",
)
@click.option(
    "--sample-words",
    type=click.IntRange(min=1),
    metavar="N",
    help="Cut each document into samples of so many words.",
)
@click.option(
    "--unit",
    type=click.Choice(["word", "char"]),
    help="What features are made of; by default words.",
)
@click.option(
    "--order",
    type=click.IntRange(min=1),
    metavar="N",
    help="Words or characters in a feature; by default 1 word or 3 characters.",
)
@click.option("--fold/--no-fold", default=True, help="Ignore variants of spelling (the default).")
@click.option(
    "--n-words",
    callback=options.as_counts,
    metavar="N",
    help="How many of the commonest features to compare; by default 500, or 1000 for a consensus. "
    "FROM:TO:STEP gives the consensus of a tree for each number.",
)
@click.option(
    "--culling",
    type=click.FloatRange(0, 100),
    default=0,
    metavar="PERCENT",
    help="Drop the features that a smaller share of the documents or samples have.",
)
@click.option(
    "--metric",
    type=click.Choice(["cosine_delta", "burrows_delta", "eder_delta"]),
    metavar="NAME",
    help="cosine_delta (the default), burrows_delta or eder_delta.",
)
@click.option("--consensus", is_flag=True, help="Make the tree a bootstrap consensus of ten.")
@click.option(
    "--strength",
    type=click.FloatRange(0.5, 1),
    metavar="SHARE",
    help="Make a consensus of the clusters that this share of the trees have; by default 0.5.",
)
@click.option("--color", metavar="COLUMN", help="Colour the documents by this column.")
@options.file_option("--plot", "Draw the map in a .png, .svg or .pdf file.")
@options.file_option("--tree", "Draw the tree in a .png, .svg or .pdf file.")
@options.file_option("--newick", "Write the tree in Newick format, to a .nwk file.")
@options.file_option("--frequencies", "Write the features' percentages, in a table like --out.")
@options.file_option("--distances", "Write the distances, in a table like --out.")
@options.out
@options.reading
def map_documents(**given: Any) -> None:
    """Draw a map and a tree in which similar documents lie together."""
    from .map_command import run

    run(**given)


@kalends.command(cls=options.CorpusCommand)
@options.corpus
@options.out
@options.file_option("--others", "Only what CORPUS shares with another file or folder.", "PATH")
@click.option(
    "--rows",
    type=click.Choice(["passages", "witnesses", "families"]),
    default="passages",
    help="What gets a row in --out; by default each pair of passages.",
)
@click.option(
    "--min-words",
    type=click.IntRange(min=5),
    default=15,
    show_default=True,
    metavar="N",
    help="The shortest passage to list.",
)
@click.option(
    "--formula-documents",
    type=click.IntRange(min=3),
    default=10,
    show_default=True,
    metavar="N",
    help="Wording that so many documents have is a formula.",
)
@options.reading_with_dates
def reuse(**given: Any) -> None:
    """Find shared passages, and tell borrowings from formulas."""
    from .reuse_command import run

    run(**given)


@kalends.command(cls=options.CorpusCommand)
@click.argument("paths", metavar="CORPUS...", nargs=-1, type=click.Path())
@options.out
@click.option(
    "--ask",
    metavar="TEXT",
    multiple=True,
    help="Restore this text, such as 'vi[...] annos [---]'; may be repeated.",
)
@click.option("--of", metavar="ID", multiple=True, help="Only for this document; may be repeated.")
@options.file_option("--queries", "Only for the documents in another file or folder.", "PATH")
@click.option("--check", is_flag=True, help="Weigh the editor's restorations, as in Ma[ni]bus.")
@click.option(
    "-n",
    "--count",
    type=click.IntRange(min=1),
    default=5,
    show_default=True,
    metavar="N",
    help="Readings for each gap.",
)
@click.option("--count-spaces", is_flag=True, help="Let a dot also stand for a space.")
@click.option(
    "--without", metavar="ID", multiple=True, help="Leave this document out; may be repeated."
)
@click.option("--names", metavar="COLUMN", help="The column of place names, for the parallels.")
@options.models
@options.notation
@options.reading_with_dates
def restore(**given: Any) -> None:
    """Propose readings for lost letters, with their parallels."""
    from .restore_command import run

    run(**given)


@kalends.command(cls=options.CorpusCommand)
@options.corpus
@click.option("--label", metavar="COLUMN", help="Test this column in place of the dates.")
@options.kind
@click.option("--places", is_flag=True, help="Test the coordinates in place of the dates.")
@options.coordinates
@options.unknown
@options.out
@click.option("--group", metavar="COLUMN", help="Hold out whole archives, sources or works.")
@options.method
@click.option(
    "--folds",
    type=click.IntRange(min=2),
    default=5,
    show_default=True,
    metavar="N",
    help="Hold out each of so many parts in turn.",
)
@options.level
@options.using
@options.learn_stated
@options.damage
@options.reading_with_dates
@options.decisions
def evaluate(**given: Any) -> None:
    """Measure the error on documents whose answer is known."""
    from .evaluate_command import run

    run(**given)


@kalends.command(cls=options.CorpusCommand)
@click.argument("paths", metavar="CORPUS_OR_MODEL...", nargs=-1, type=click.Path())
@options.file_option("--model", "Use a model kept with --save, and learn nothing from CORPUS.")
@click.option("--label", metavar="COLUMN", help="Estimate this column in place of the dates.")
@options.kind
@options.unknown
@click.option("--places", is_flag=True, help="Estimate the coordinates in place of the dates.")
@options.coordinates
@click.option("--names", metavar="COLUMN", help="The column of place names.")
@options.more_documents("--undated", "More documents to estimate, in another file or folder.")
@options.group
@options.using
@options.method
@options.level
@options.no_browser
@options.wider_than
@options.limits
@options.learn_stated
@options.damage
@options.reading_with_dates
@options.decisions
def explore(**given: Any) -> None:
    """Question the estimates on a page in your browser."""
    from .explore_command import run

    run(**given)


@kalends.command(cls=options.StrictCommand)
@options.file_option(
    "--report", "Where to write the report; by default kalends-demo.html, or none with --explore."
)
@options.file_option("--corpus", "Also write the passages to a .csv file, to practise on.")
@click.option("--explore", is_flag=True, help="Open the workbench on the passages.")
@options.no_browser
def demo(**given: Any) -> None:
    """Date passages of State of the Union addresses."""
    from .demo_command import run

    run(**given)
