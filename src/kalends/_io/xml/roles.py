"""The role of every element of TEI P5 and P4, EpiDoc and CEI within a text.

The elements are grouped by the TEI Guidelines' classes and modules. `element_kinds.py` refines a
role by an element's attributes and surroundings.
"""

from enum import Enum, auto


class Role(Enum):
    #: The document's own, and perhaps only a part of a word.
    LETTERS = auto()
    #: Whole words, so that a word ends where two such elements meet.
    PHRASE = auto()
    #: One word, however the markup in it is indented.
    WORD = auto()
    #: Words that begin on a line of their own.
    BLOCK = auto()
    #: The end of a line, a column or a page, across which a word may go on.
    BREAK = auto()
    SPACE = auto()
    #: A letter that Unicode lacks, a mark of punctuation or an ornament.
    SIGN = auto()
    #: Several readings, of which one is taken.
    CHOICE = auto()
    GAP = auto()
    # These six are shown in brackets.
    RESTORED = auto()
    EXPANDED = auto()
    CORRECTED = auto()
    OMITTED = auto()
    SUPERFLUOUS = auto()
    ERASED = auto()
    #: Not the document's. A word may go on after it, as after a footnote's mark.
    NOTE = auto()
    #: Not the document's, and no word goes on after it.
    APART = auto()
    #: In no standard. It is read like letters, and `inspect` names it.
    UNKNOWN = auto()

    # Enum's own hash is written in Python, and a role is looked up for every element.
    __hash__ = object.__hash__


_ELEMENTS = {
    Role.LETTERS: {
        "highlighting": "hi emph rhyme sup",
        "segments": "c m pc ruby rb",
        "transcription": """add addSpan damage mod orig redo reg restore retrace secl sic unclear
            undo""",
        "abbreviations": "abbr expan",
        "apparatus": "lem rdg rdgGrp",
        "pointers": "a ref",
        "empty, though some editions fill them": "anchor damageSpan handShift",
    },
    Role.PHRASE: {
        "model.emphLike": "code distinct foreign gloss ident mentioned soCalled term title",
        "model.segLike": "cl phr seg",
        "quotation": "cit q quote said writing",
        "model.nameLike": """addName bloc country district eventName forename genName geogFeat
            geogName lang name nameLink objectName offset orgName persName persPronouns placeName
            region roleName rs settlement surname""",
        "model.dateLike": "date time",
        "model.measureLike": "depth dim dimensions height measure measureGrp num unit width",
        "model.addressLike": "affiliation email postBox postCode street",
        "model.pPart.msdesc": "heraldry material objectType origDate origPlace stamp watermark",
        "model.phrase.xml": "att gi tag val",
        "model.respLike": "author distributor editor publisher pubPlace",
        "dictionaries": """case colloc def etym form gen gram gramGrp hyph iType lbl mood number
            oRef orth per pos pRef pron re stress subc syll tns usg xr""",
        "TEI P4": """dateRange dateStruct day distance hour minute month oVar occasion pVar second
            timeRange timeStruct tr trans week xref year""",
        "CEI": "issuer recipient rolename testis",
    },
    Role.WORD: {"analysis": "w"},
    Role.BLOCK: {
        "structure": """TEI TEI.2 body div div0 div1 div2 div3 div4 div5 div6 div7 floatingText
            group teiCorpus text""",
        "model.divPart": "ab annotationBlock l lg p post s sp spGrp u",
        "model.divWrapper": """closer dateline epigraph epilogue imprimatur meeting opener
            postscript prologue salute signed trailer""",
        "lists and tables": "addrLine address cell headItem headLabel item label list row table",
        "model.msQuoteLike": "colophon explicit finalRubric incipit rubric",
        "model.egLike": "eg egXML",
        "facsimiles": "line sourceDoc surface surfaceGrp zone",
        "dictionaries": "dictScrap entry entryFree hom sense superEntry",
        "CEI": """apprecatio arenga cei context corroboratio datatio dispositio eschatocol
            inscriptio intercessio intitulatio invocatio narratio notariusSub pTenor petitio
            promulgatio protocol publicatio recognitio rogatio salutatio sanctio setPhrase
            subscriptio tenor""",
    },
    Role.BREAK: {"model.milestoneLike": "cb gb lb milestone pb", "verse": "caesura", "HTML": "br"},
    Role.SPACE: {"model.global.edit": "space"},
    Role.SIGN: {"model.gLike": "g"},
    Role.CHOICE: {"model.pPart.editorial": "choice subst", "apparatus": "app"},
    Role.GAP: {"model.global.edit": "gap"},
    Role.RESTORED: {"transcription": "supplied"},
    Role.EXPANDED: {"abbreviations": "ex"},
    Role.CORRECTED: {"transcription": "corr"},
    Role.SUPERFLUOUS: {"transcription": "surplus"},
    Role.NOTE: {
        "model.noteLike": "annotation note noteGrp",
        "model.milestoneLike": "fw",
        "transcription": "am del delSpan listTranspose metamark path substJoin transpose",
        "glosses": "altIdent desc equiv rp rt",
        "model.global.meta": """alt altGrp certainty index interp interpGrp join joinGrp link
            linkGrp precision ptr respons span spanGrp timeline when xptr""",
        "apparatus": "lacunaEnd lacunaStart wit witDetail witEnd witStart",
        "model.biblLike": """analytic bibl biblFull biblScope biblStruct citedRange edition extent
            idno imprint monogr relatedItem resp respStmt series textLang""",
        "places": "geo location",
        "model.pPart.msdesc": "catchwords locus locusGrp secFol signatures",
        "figures": "figDesc figure graphic",
        "feature structures": """bicond binary cond default f fDecl fDescr fLib fs fsConstraints
            fsDecl fsDescr fsdDecl fsdLink fvLib if iff numeric string symbol then vAlt vColl
            vDefault vLabel vMerge vNot vRange""",
        "XInclude": "{http://www.w3.org/2001/XInclude}include",
        "CEI": "pict scope",
    },
    Role.APART: {
        "front and back matter": """argument back byline divGen docAuthor docDate docEdition
            docImprint docTitle front head titlePage titlePart""",
        "model.resource": "facsimile listAnnotation standOff",
        "not words": "binaryObject ellipsis formula math media mei notatedMusic svg",
        "drama": """actor camera caption castGroup castItem castList move performance role roleDesc
            set sound speaker stage tech view""",
        "model.global.spoken": "incident kinesic pause shift vocal",
        "model.listLike": """listApp listBibl listChange listEvent listNym listObject listOrg
            listPerson listPlace listRelation listWit witness""",
        "persons and places": """age birth climate death education event faith floruit gender
            langKnowledge langKnown nationality nym object objectIdentifier occupation org person
            personGrp persona place population relation residence sex socecStatus state terrain
            trait""",
        "manuscript description": """accMat acquisition additional additions adminInfo altIdentifier
            binding bindingDesc collation collection condition custEvent custodialHist decoDesc
            decoNote filiation foliation handDesc handNote history institution layout layoutDesc
            msContents msDesc msFrag msIdentifier msItem msItemStruct msName msPart musicNotation
            objectDesc origin physDesc provenance recordHist repository scriptDesc scriptNote seal
            sealDesc source summary support supportDesc surrogates typeDesc typeNote""",
        "header": """abstract activity appInfo application authority availability broadcast
            cRefPattern calendar calendarDesc catDesc catRef category change channel char charDecl
            charName charProp citeData citeStructure classCode classDecl constitution conversion
            correction correspAction correspContext correspDesc creation derivation domain
            editionStmt editorialDecl encodingDesc equipment factuality fileDesc funder geoDecl
            glyph glyphName handNotes hyphenation interaction interpretation keywords langUsage
            language licence listPrefixDef localName localProp locale mapping metDecl metSym
            namespace normalization notesStmt particDesc prefixDef preparedness principal
            profileDesc projectDesc publicationStmt punctuation purpose quotation recording
            recordingStmt refState refsDecl rendition revisionDesc samplingDecl schemaRef scriptStmt
            segmentation seriesStmt setting settingDesc sourceDesc sponsor stdVals styleDefDecl
            tagUsage tagsDecl taxonomy teiHeader textClass textDesc titleStmt transcriptionDesc
            unicodeName unicodeProp unihanProp unitDecl unitDef value variantEncoding xenoData""",
        "graphs": "arc eLeaf eTree forest graph iNode leaf listForest node root tree triangle",
        "schemas": """alternate anyElement attDef attList attRef classRef classSpec classes
            constraint constraintDecl constraintSpec content dataFacet dataRef dataSpec datatype
            defaultVal elementRef elementSpec empty exemplum listRef macroRef macroSpec memberOf
            model modelGrp modelSequence moduleRef moduleSpec outputRendition param paramList
            paramSpec remarks schemaSpec sequence specDesc specGrp specGrpRef specList textNode
            valDesc valItem valList""",
        "CEI": """arch archFond archIdentifier auth chDesc class diplomaticAnalysis divNote divNotes
            h1 h2 issued lang_MOM legend listBiblEdition listBiblErw listBiblFaksimile
            listBiblRegest nota notariusDesc notariusSign physicalDesc quoteOriginaldatierung
            rubrum sealCondition sealDimensions sealMaterial sigillant sourceDescRegest
            sourceDescVolltext traditioForm witListPar witnessOrig""",
    },
}

ROLES = {
    tag: role
    for role, classes in _ELEMENTS.items()
    for tags in classes.values()
    for tag in tags.split()
}
#: The elements of PAGE and ALTO that hold lines.
REGIONS = ("TextRegion", "TextBlock", "TableCell")


def role_of_kind(name: str) -> Role:
    """Return the role behind a name in `Corpus.kept_markup`, such as "div[@type='regest']"."""
    tag = name.partition("[")[0].partition(" ")[0]
    return Role.BLOCK if tag in (*REGIONS, "TextLine") else ROLES.get(tag, Role.UNKNOWN)
