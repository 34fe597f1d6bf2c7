"""Put together the pipeline that a run's options ask for."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ontotrans.engines.engine import Engine
from ontotrans.engines.llm.server import Server
from ontotrans.engines.neural.engine import NeuralEngine
from ontotrans.engines.phrase.engine import PhraseEngine
from ontotrans.engines.phrase.starter import Starter
from ontotrans.engines.phrase.weights import read_phrase_weights
from ontotrans.errors import ModelError, OntotransError
from ontotrans.languages import language_for
from ontotrans.options import ENGINES, QUALITIES, LlmOptions, RunOptions
from ontotrans.pack import pack_for
from ontotrans.progress import Progress, ignore_progress
from ontotrans.project.memories import read_memories
from ontotrans.terms.built_in import built_in_lexicon, built_in_pairs, is_far_from_domain
from ontotrans.terms.loading import describe_conflicts, load_terms
from ontotrans.terms.matching import TermIndex
from ontotrans.training.neural.adaptation import Adaptation
from ontotrans.translation.choosing.weights import read_weights
from ontotrans.translation.knowledge.knowledge import WHOLE_FILE, Knowledge
from ontotrans.translation.knowledge.senses import Senses
from ontotrans.translation.knowledge.styles import read_styles
from ontotrans.translation.llm.questions import NoModel
from ontotrans.translation.llm.source import LlmSource
from ontotrans.translation.numbers import Separators
from ontotrans.translation.pipeline import Pipeline
from ontotrans.translation.sources import SOURCES, Source

# Alone, the phrase engine needs enough for one to break no rule, and for siblings to differ. Beside
# other sources fewer do, and each costs time to judge.
_PHRASE_CANDIDATES = {"phrase": 10, "hybrid": 5, "neural": 0}
_CANDIDATES_WITHOUT_MODEL = 15
# Beside other sources, a fourth beam costs a sixth of the time and adds no chrF.
_BEAM_SIZE = 3
_NO_MODEL = "translated without a neural model, so check the word order: {}"
_FAR_FROM_FINANCE = (
    "these labels are far from finance, and most of their words have no built-in term; give a "
    "--lexicon of their field, which build-lexicon makes (--no-finance drops the finance terms)"
)
_NO_TERMS = (
    "there are no finance terms for {} to {}, so a general model may take terms literally; give "
    "--glossary, --llm, or --engine phrase with --memory (--no-finance silences this)"
)


def assemble(
    source: str,
    target: str,
    options: RunOptions,
    device: str = "auto",
    cache: bool = True,
    progress: Progress = ignore_progress,
    model: Engine | None = None,
    llm: LlmOptions | None = None,
) -> tuple[Pipeline, tuple[str, ...]]:
    """The pipeline, and what is odd about its term files.

    A model is loaded now only for `llm`, and for a pack that can do without one.
    `model` takes the place of the neural model that the options name.
    """
    _check(options)
    glossary, glossary_notices = load_terms(options.glossary, source, target)
    lexicon, lexicon_notices = load_terms(options.lexicon, source, target)
    memories = read_memories(options.memory, source, target)
    notices = (
        *glossary_notices,
        *describe_conflicts(glossary),
        *lexicon_notices,
        *memories.notices,
    )
    pack, engine = pack_for(source, target, options.finance), options.engine
    is_hybrid = engine == "hybrid"
    is_own = model or options.model or llm or engine == "phrase"
    if options.finance and not (pack.terms or pack.pairs or is_own):
        notices += (_NO_TERMS.format(source, target),)

    def neural(name: str | None) -> NeuralEngine:
        return NeuralEngine(
            *(source, target, name, device, cache, progress),
            finance=options.finance,
            constrained=options.terms == "constrained",
        )

    def phrase(origin: Path | Starter) -> PhraseEngine:
        count = _PHRASE_CANDIDATES[engine] if model or not is_hybrid else _CANDIDATES_WITHOUT_MODEL
        return PhraseEngine(source, target, origin, count)

    has_own_model = bool(model or options.model)
    model = None if engine == "phrase" else model or neural(options.model)
    weights = read_weights(pack.weights)
    if has_own_model or not pack.models:  # the confidence is calibrated for the pack's models
        weights = replace(weights, doubtful=0.0)
    if is_hybrid and not has_own_model and pack.weights_without_model:
        try:
            model = neural(None).ready()
        except ModelError as error:
            if options.adapt:
                raise
            model, weights = None, read_weights(pack.weights_without_model)
            notices += (_NO_MODEL.format(str(error).partition("; ")[0]),)
    pairs = () if engine == "neural" else built_in_pairs(pack)
    # Beside a neural model the lexicon is only markup: what was mined must not pass for fluent.
    mined = () if model else tuple(lexicon.pairs())
    # Such a phrase model holds nothing of the user's, so like a converted model it is always kept.
    is_only_built_in = is_hybrid and bool(pairs) and not mined
    styles = read_styles(pack.styles) if pack.styles else ()
    style = next((its for its in styles if its.name == options.style), None)
    if options.style and not style:
        known = " or ".join(its.name for its in styles)
        advice = f"choose {known}" if known else "styles come with the built-in terms"
        raise OntotransError(f"there is no style '{options.style}' in this run; {advice}")
    opens_compounds = language_for(source).has_closed_compounds
    phrase_weights = read_phrase_weights(pack.phrase_weights)
    knowledge = Knowledge(
        source=language_for(source),
        target=language_for(target),
        separators=(Separators.of(source), Separators.of(target)),
        region=target.rpartition("-")[2].upper() if "-" in target else "",
        glossary=glossary,
        lexicon=lexicon,
        built_in_terms=built_in_lexicon(pack) if model or opens_compounds else None,
        built_in_pairs=pairs,
        senses=Senses(pack.senses, language_for(source)) if pack.senses else None,
        styles=styles if is_hybrid else (),
        style=style,
        model=model,
        learner=phrase(
            Starter(pairs, mined, (), cache or is_only_built_in, progress, phrase_weights)
        ),
        own_phrase_model=phrase(options.phrase_model) if options.phrase_model else None,
        uses=WHOLE_FILE if is_hybrid else frozenset(),
    )
    models = None
    if is_hybrid and model:
        name, pair = options.model or pack.model, (source, target)
        adaptation = (
            Adaptation(name, model, neural, pair, device, progress) if options.adapt else None
        )
        # The large model knows nothing of what the user's own has learned.
        large = None if has_own_model or options.quality == "fast" else pack.models.get("best")
        models = _Models(adaptation, neural(large) if large else None, options.quality == "best")
    pipeline = Pipeline(
        knowledge=knowledge,
        sources=SOURCES if is_hybrid else {engine: SOURCES[engine]},
        weights=weights if is_hybrid else None,
        memory=tuple(memories.pairs),
        memory_by_concept=memories.by_concept,
        models=models,
        use_cache=cache,
        progress=progress,
    )
    if llm:
        pipeline, more = _with_llm(pipeline, source, target, options, llm)
        notices += more
    return pipeline, notices


@dataclass
class _Models:
    adaptation: Adaptation | None
    large: NeuralEngine | None
    needs_large: bool
    _fallback: tuple[str, ...] = ()
    _advice: tuple[str, ...] = ()

    @property
    def notices(self) -> Sequence[str]:
        adapting = self.adaptation.notices if self.adaptation else ()
        return (*adapting, *self._fallback, *self._advice)

    def fitted(self, knowledge: Knowledge, labels: Sequence[str]) -> Knowledge:
        if not self._advice and is_far_from_domain(
            labels, knowledge.built_in_terms, knowledge.lexicon
        ):
            self._advice = (_FAR_FROM_FINANCE,)
        if self.adaptation and (adapted := self.adaptation.adapted(knowledge)):
            return replace(knowledge, model=adapted)
        try:
            large = self.large and self.large.ready().narrowed(_BEAM_SIZE)
        except ModelError as error:
            if self.needs_large:
                raise
            self.large = large = None
            self._fallback = (f"translated with --quality fast, because {error}",)
        small = knowledge.model and knowledge.model.narrowed(_BEAM_SIZE)
        return replace(knowledge, model=small, large_model=large)


def _with_llm(
    pipeline: Pipeline, source: str, target: str, options: RunOptions, llm: LlmOptions
) -> tuple[Pipeline, tuple[str, ...]]:
    """The pipeline with a language model, and a notice if that is its only source."""
    if not llm.dry_run:
        Server(llm.url, llm.model, llm.timeout).check()
    nothing = TermIndex((), pipeline.knowledge.source)
    plain = replace(
        pipeline.with_glossary(nothing), memory=(), models=None, progress=ignore_progress
    )
    notices: tuple[str, ...] = ()
    try:
        pipeline.knowledge.engine.usual_spelling("a")  # which loads the model
    except ModelError as error:
        if options.model or options.phrase_model or options.engine == "phrase":
            raise
        notices = (f"only {llm.model} translates: {str(error).partition('; ')[0]}",)
    offline = None if notices else plain.translate
    if notices or llm.dry_run:
        silent: dict[str, Source] = {"none": lambda tasks, knowledge, progress: [[] for _ in tasks]}
        knowledge = replace(pipeline.knowledge, model=NoModel())
        pipeline = replace(pipeline, knowledge=knowledge, sources=silent, models=None)
    asked = LlmSource(llm, (source, target), offline, pipeline.use_cache, pipeline.progress)
    return replace(pipeline, llm=asked), notices


def _check(options: RunOptions) -> None:
    engine = options.engine
    if options.terms not in ("annotated", "constrained"):
        raise OntotransError(
            f"there is no way '{options.terms}' for terms; choose annotated or constrained"
        )
    if engine not in ENGINES:
        raise OntotransError(f"there is no engine '{engine}'; choose {', '.join(ENGINES)}")
    if engine == "phrase" and options.terms == "constrained":
        raise OntotransError("--terms constrained needs --engine neural or hybrid")
    if engine == "phrase" and options.model is not None:
        raise OntotransError("--model is for the neural engine; a phrase model is --phrase-model")
    if engine == "neural" and options.phrase_model is not None:
        raise OntotransError("--phrase-model needs --engine phrase or hybrid")
    if options.quality not in (*QUALITIES, None):
        raise OntotransError(f"there is no quality '{options.quality}'; choose fast or best")
    if options.quality == "best" and (engine != "hybrid" or options.model or not options.finance):
        raise OntotransError("--quality best needs --engine hybrid and the built-in models")
    if engine != "hybrid" and options.adapt:
        raise OntotransError("--adapt needs --engine hybrid")
