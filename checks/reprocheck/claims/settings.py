"""The settings that a stretch of text states. Silence, doubt and contradiction all give no setting."""

import re
from typing import Any

from reprocheck.claims.assertions import affirmed, assertions, of_the_test
from reprocheck.claims.numbers import DIGITS, counts_in_digits, decimal, whole
from reprocheck.claims.paraphrases import items_left, paraphrased, votes

Settings = dict[str, Any]
"""Values of `Claim` fields by name. None marks one that is mentioned with no single value."""

_N = f"({DIGITS})"
_TRIES = (
    r"(?:attempts?|tr(?:y|ies)|guess(?:es)?|goes|rollouts?|versuch(?:en?|s)?|anl[aä]uf(?:en?)?|essais?"
    r"|tentati(?:ves?|v[oi]|vas?)|intentos?|poging(?:en)?|försök)"
)
_OF_A_PERSON = r"(?! (?:by (?:phone|e-?mail)|to (?:reach|call|contact|build)|at (?:an?|building) ))"
_DRAWS = (
    r"(?:samples?|solutions?|answers?|responses?|candidates?|generations?|completions?|outputs?|patch(?:es)?"
    r"|antworten|lösungen|réponses?|respuestas?|muestras|risposte|respostas)"
)
_PER_ITEM = r"(?:per|for each|to each|on each|pro|je|par|por) (?!(?:sec|min|hour|day|week|month))\w+"
_ITEMS = (
    r"(?:questions|problems|tasks|items|issues|cases|prompts|instances|examples|samples|puzzles|theorems"
    r"|exercises|tickets|clauses|documents|programs|conversations|queries|scenarios|invoices|contracts"
    r"|calls|e-?mails|images|lessons|charts|records|recordings|messages|notes|reports|dialogues|transcripts"
    r"|fragen|aufgaben|fällen?|testfällen?|problèmes|tâches|exercices|cas|preguntas|problemas|tareas|casos"
    r"|domande|problemi|quesiti|casi|vragen|taken|opgaven|perguntas|questões|tarefas)"
)
_TOOLS = (
    r"(?:tools?|tool[- ](?:use|calling|calls|access)|tooling|toolkits?|python|code[- ]"
    r"(?:interpreter|execution)"
    r"|interpreter|calculator|(?:web|internet|google)[- ](?:search|access|browsing)|search|browsing|browser"
    r"|bash|werkzeug(?:en?|nutzung|einsatz)?|hilfsmitteln?|websuche|outils?|recherche web|herramientas?"
    r"|strumenti|ferramentas?|hulpmiddelen|verktyg)"
)
_KIND = (
    r"(?:(?!(?:training|million|thousand|worked|labell?ed|in-context|few-shot|in|of|out|more"
    r"|free)\b)[\w-]+ )"
)
_EACH = r"(?! (?:an? |per |each |every |in the prompt))"
_FILLER = (
    r"(?:(?:an?|the|any|its|external|extra|use of|using|access to|live|des|les|d'|de|externe[ns]?) ?){0,3}"
)


def _rule(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.I)


_MAJORITY = _rule(
    r"\b(?:(?:maj|cons|consensus|majority|sc|vote)\d? ?@|majority[- ](?:vot|of|over|answer)"
    r"|self[- ]consistency"
    r"|consensus (?:of|over|among|across|vot)|most (?:common|frequent) answer|mehrheits|vote majoritaire"
    r"|vote à la majorité|vot(?:o|ación) (?:por |a |de )?(?:mayor|maggior|maior|major)|meerderheid)"
)
_BEST = _rule(
    r"\b(?:pass ?(?:@|at )|best[- ]of|bo\d|beste[rsn]? (?:von|aus|van)|meilleure? |mejor de"
    r"|migliore|melhor de"
    r"|any (?:1 )?of|if any|kept? the best|(?:rm|best) ?@|at least 1\b)"
)
_COUNTED = [
    _rule(r"\b(?:pass|maj|cons|consensus|majority|sc|rm|best|vote|voting|cot)\d? ?(?:@| at ) ?(\d{1,6})\b"),
    _rule(rf"\bbest[- ](?:out[- ])?of[- ](?:n ?[,(]? ?(?:with )?n ?= ?)?{_N}"),
    _rule(r"\bbo(\d{1,4})\b"),
    _rule(
        r"\b(?:beste[rsn]?|meilleure?|mejor|migliore|melhor)(?: \w+)? (?:von|aus|van|de|sur|parmi|di|su) "
        + _N
    ),
    _rule(
        r"\b(?:majority|self[- ]consistency|consensus|mehrheits\w+|majoritaire|majorité|mayor\w+|maggioranza"
        rf"|maioria)(?:[- ]vot\w+)?,? \(?(?:(?:of|over|across|among|with|from|on|über|aus|sur|de|entre"
        rf"|sobre|su) )?"
        rf"(?:[kn] ?= ?)?{_N}"
    ),
    _rule(rf"{_N}[- ](?:sample|way|vote)s? (?:majority|consensus|self[- ]consistency|vot)"),
    _rule(rf"\b(?:attempts|tries)(?: per \w+)? ?[:=] ?{_N}"),
]
_LOOSE = [
    _rule(rf"{_N}[- ](?:(?:parallel|independent|separate|sampled) )?{_TRIES}\b{_OF_A_PERSON}"),
    _rule(rf"{_N} (?:\w+ )?{_DRAWS} {_PER_ITEM}"),
    _rule(rf"{_N} parallel (?:{_DRAWS}|runs|trajectories)"),
]
_PICKED = _rule(rf"{_N} (?:\w+ )?(?:{_DRAWS}|times|runs)\b")
_PICKER = _rule(
    r"\b(?:re-?rank|reward model|verifier|(?:pick|keep|kept|select|choos|tak)\w* the (?:best|top))"
)
_SINGLE = _rule(
    rf"\b(?:(?:single|(?<![.,@-])1|lone|first|1st|ersten?|einzige[nr]?|einem|premier|première|seule?|primer|único|solo"
    rf"|primo|singolo|eerste|één|primeira|única|första)[- ]{_TRIES}{_OF_A_PERSON}|single[- ]"
    rf"(?:sample|pass|answer|response|run per)"
    r"|premier coup|auf anhieb|a la primera|(?:no|without) (?:retries|second (?:attempts?|tr(?:y"
    r"|ies)|chances?))|first time(?= right|,|\.|$)"
    r"|(?:avg|mean|average) ?@ ?\d+|pass\^1)\b"
)
_UNCOUNTED = _rule(
    r"\b(?:parallel (?:test[- ]time|sampling|attempts|compute)|best[- ]of[- ](?:n|k|several"
    r"|many)\b|pass ?[@^] ?k"
    rf"|pass\^\d|(?:several|multiple|many) (?:\w+ )?(?:{_TRIES}|candidates?))"
)
_AVERAGED = _rule(r"\b(?:averag|mean\b|avg|mittel|durchschnitt|moyenne|promedi|media de)")
_SHOTS = [
    _rule(rf"{_N}[- ]?shots?\b(?! at (?:each|every|it))"),
    _rule(
        r"\b(?:shots|n[-_ ]?shots?|(?:num_)?few[-_ ]?shot(?: examples)?|(?:worked|in-context"
        r"|prompt) examples|examples in (?:the )?prompt) ?[:=(] ?(?:[kn] ?= ?)?(\d{1,3})\b"
    ),
    _rule(rf"{_N} (?:worked|labell?ed|in-context|few-shot|solved|prompt) (?:examples?|exemplars?)"),
    _rule(
        rf"{_N} (?:examples?|exemplars?|demonstrations?|beispiel\w*|exemples?|ejemplos?|esempi\w?"
        rf"|voorbeeld\w*"
        r"|exemplos?) (?:\w+ ){1,3}(?:prompt|context|kontext|invite|consigne)"
    ),
    _rule(
        rf"\b(?:prompt(?:ed)?(?::| with| had| has| includes?d?| contain\w+)|given|shown"
        rf"|after seeing) {_N} (?:\w+ )?examples?"
    ),
]
_NO_SHOTS = _rule(
    r"\b(?:(?:no|without)(?: any)? (?:worked |in-context |few-shot )?examples|ohne beispiele?|sans exemples?"
    r"|sin ejemplos|senza esempi|zonder voorbeelden|sem exemplos)\b"
)
_TOOLS_OFF = _rule(
    rf"\b(?:(?:no|without|w/o|not use|n't use|ohne|keine?|sans|aucun|sin|senza|sem|zonder"
    rf"|utan)[- ]{_FILLER}{_TOOLS}\b"
    rf"(?:,? (?:or|and|nor) {_TOOLS}\b)*(?: (?:enabled|allowed|access))?"
    r"|\b(?:no|without|not use|n't use) (?:[\w-]+,? ){1,5}n?or (?:any )?(?:other )?tools\b"
    rf"|{_TOOLS}(?: ?[:=] ?| (?:(?:was|were|is|are|switched|turned) ){{0,2}})"
    r"(?:off|disabled|none|false|not (?:allowed|used|enabled)|no(?! \w))\b|tool-free|closed[- ]book)"
)
_TOOLS_ON = _rule(
    rf"(?:\b(?:with|w/|using|uses|used|to use|access to|given|g[ia]ves? it|plus|mit|avec|con|com|met"
    rf"|med)|\+) ?{_FILLER}"
    rf"(?:{_TOOLS}\b(?! (?:you|your|that you|sdks?|clients?|apis?|support|and java|problems|tasks"
    rf"|code\b|teams?|developers))"
    r"|(?:[\w-]+,? ){1,4}(?:tools?|web search|code execution|interpreter)\b(?! (?:you|your|that you)))"
    rf"|\b{_TOOLS}(?: ?[:=] ?| (?:(?:was|were|is|are|switched|turned) ){{0,2}})"
    r"(?:enabled|allowed|yes|true|on(?! \w)|aktiviert|activée?s?|activad[oa]s?)\b"
    r"|\b(?:as a tool|tool[- ](?:augmented|assisted|integrated|enabled)|(?:can|could|allowed to) "
    r"(?:run|execute) code"
    rf"|(?:can|could|allowed to) (?:search|browse) the (?:web|internet))\b|\btools ?: ?{_TOOLS}\b"
    r"|\((?:tools|python)\)|\b(?:bash|python|terminal|editor) (?:[\w-]+ ){0,3}tools?\b"
)
_LEVEL = r"(minimal|low|medium|high|x-?high|extra[- ]high|max(?:imum)?)"
_EFFORT = [
    _rule(rf"\b{_LEVEL}[- ](?:(?:reasoning|thinking)[- ])?(?:effort|compute|reasoning|thinking)\b"),
    _rule(
        rf"\b(?:effort|reasoning|thinking)(?:[ _](?:effort|level))?(?: ?[:=] ?| set to | was | at "
        rf"| )\"?{_LEVEL}\b"
    ),
    _rule(rf"\({_LEVEL}\)"),
    _rule(rf"\b(?:o\d|gpt-[\d.]+)(?:-mini|-nano|-pro)?-{_LEVEL}\b"),
]
_THINKING = _rule(
    r"\b(?:(no|non|without)[- ](?:extended )?thinking|(?:thinking|reasoning):? (off|disabled)"
    r"|extended thinking"
    r"|thinking (?:mode|enabled|budget))\b"
)
_TEMPERATURE = _rule(
    r"\b(?:temp[eé]ratu+r[ea]?|temp\.?|(?-i:T)(?= ?=)) ?(?:[:=]|of|was|set to|von|de|di)? ?([012]"
    r"(?:[.,]\d{1,3})?)(?![\d°]|[.,]\d)"
)
_EXACT = [_rule(rf"(?<![\w-])n ?= ?{_N}")]
_OMITTED = _rule(
    rf"\b(?:omit|exclud|drop|skip|remov|left out|leav\w+ out)\w* {_N} (?:\w+ )?(?:out )?of (?:the "
    rf"|its )?{_N}"
)
_SUBSET = [
    _rule(rf"\bon {_N} of [\w-]+'s {DIGITS}"),
    _rule(
        rf"\b(?:on|ran|run|evaluated|using|used|auf|sur) (?:only |just )?(?:the |a |den |les "
        rf"|las )?{_N} (?:out )?(?:of|von|der|des|de|delle) (?:the |its |las |los )?{DIGITS}"
    ),
    _rule(rf"{_N} (?:out )?of (?:the |its ){DIGITS}"),
    _rule(rf"\b(?:subset|sample|slice|teilmenge|sous-ensemble|échantillon|subconjunto) (?:of|von|de) {_N}"),
    _rule(rf"{_N}[- ](?:\w+[- ])?(?:subset|sample\b(?! (?:maj|cons|self|vot))|slice|split|holdout)"),
    _rule(rf"\b(?:on|only) the {_N} (?:that|which|public|we)\b"),
    _rule(rf"\b(?:(?:test|eval\w*|scored) (?:{_ITEMS}|set|size)|sample size|^{_ITEMS}(?: \w+)?) ?[:=] ?{_N}"),
]
_SIZE = [
    _rule(
        rf"\b(?:on|over|across|of|all|von|de|des|di|van|auf|über|bei|sur|sobre|en|su|op|em) (?:(?:the"
        rf"|all|its|our|a|just|only|den|allen|les|las|los|le) ){{0,2}}"
        rf"{_N} {_KIND}{{0,3}}?{_ITEMS}\b{_EACH}"
    ),
    _rule(rf"(?:(?:^|\n)\W{{0,3}}|[(:;,] ?|\. ){_N} {_KIND}{{0,2}}?{_ITEMS}\b{_EACH}"),
    _rule(rf"{_N}-(?:question|problem|task|item|case|issue|prompt|ticket|document)\b"),
]


def read_settings(text: str) -> Settings:
    said = assertions(text)
    text = counts_in_digits(said)
    found = _tries(text)
    shots = _counts(_SHOTS, text) | ({0} if _NO_SHOTS.search(text) else set())
    tools = {False for _ in _TOOLS_OFF.finditer(text)}
    tools |= {True for _ in affirmed(_TOOLS_ON, _TOOLS_OFF.sub(";", of_the_test(text)))}
    efforts = {m[1].lower() for rule in _EFFORT for m in rule.finditer(text)}
    efforts = efforts or {
        "thinking off" if any(m.groups()) else "thinking on" for m in _THINKING.finditer(text)
    }
    temperatures = {decimal(m[1]) for m in _TEMPERATURE.finditer(said)}
    told = paraphrased(said)
    if not (found.get("attempts") or _counts(_COUNTED, text)) and len(told["attempts"]) == 1:
        attempts = told["attempts"].pop()
        if attempts > 1 or not found:
            found = {"attempts": attempts, "pick": _pick(text, votes(text)) if attempts > 1 else None}
    shots, tools = shots or told["shots"], tools or told["tools"]
    taken = {found.get("attempts") or 0, *shots}
    sizes = _sizes(text, taken) or told["n_items"] - taken
    stated: dict[str, set[Any]] = {
        "shots": shots,
        "tools": tools,
        "effort": efforts,
        "temperature": temperatures,
        "n_items": sizes,
    }
    return found | {name: _only(values) for name, values in stated.items() if values}


def _sizes(text: str, taken: set[int]) -> set[int]:
    """Counts of items scored, from the surest kind of wording that gives any."""
    text = of_the_test(text)
    for counts in (
        _counts(_EXACT, text),
        {whole(m[2]) - whole(m[1]) for m in _OMITTED.finditer(text)},
        items_left(text),
        _counts(_SUBSET, text),
        _counts(_SIZE, _PICKED.sub(_unless_drawn, text)),
    ):
        if sizes := {n for n in counts - taken if n > 1}:
            return sizes
    return set()


def _unless_drawn(match: re.Match[str]) -> str:
    """ "Mean of 16 samples" counts answers, not items."""
    line = match.string[max(match.start() - 40, 0) : match.end() + 40]
    return "" if _AVERAGED.search(line) or _MAJORITY.search(line) else match[0]


def _tries(text: str) -> Settings:
    majority = any(affirmed(_MAJORITY, text))
    counts = _counts(_COUNTED, text)
    if not counts and (majority or _PICKER.search(text)):
        counts = _counts([_PICKED], text)
    if not counts and any(affirmed(_SINGLE, text)):
        counts = {1}
    if not counts and not _AVERAGED.search(text):
        counts = _counts(_LOOSE, text)
    counts -= {0}
    if not counts and not majority and not any(affirmed(_UNCOUNTED, text)):
        return {}
    attempts = _only(counts)
    if attempts == 1 or len(counts) > 1:
        return {"attempts": attempts, "pick": None}
    return {"attempts": attempts, "pick": _pick(text, majority)}


def _pick(text: str, majority: bool) -> str | None:
    return "majority" if majority else "any" if _BEST.search(text) else None


def _counts(rules: list[re.Pattern[str]], text: str) -> set[int]:
    return {whole(m[1]) for rule in rules for m in affirmed(rule, text)}


def _only(values: set[Any]) -> Any:
    return next(iter(values)) if len(values) == 1 else None
