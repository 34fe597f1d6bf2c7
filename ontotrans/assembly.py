"""Put together the pipeline that a run's options ask for."""

from ontotrans.engines.engine import Engine
from ontotrans.engines.neural.engine import NeuralEngine
from ontotrans.engines.phrase.engine import PhraseEngine
from ontotrans.engines.phrase.starter import Starter
from ontotrans.errors import OntotransError
from ontotrans.hybrid.pipeline import HybridPipeline
from ontotrans.hybrid.senses import Senses
from ontotrans.hybrid.weights import read_weights
from ontotrans.languages import language_for
from ontotrans.options import ENGINES, RunOptions
from ontotrans.pack import pack_for
from ontotrans.progress import Progress, ignore_progress
from ontotrans.terms.built_in import built_in_lexicon, built_in_pairs
from ontotrans.terms.loading import describe_conflicts, load_entries, load_terms
from ontotrans.terms.matching import TermIndex
from ontotrans.training.neural.adaptation import Adaptation
from ontotrans.translation.memory import Pair, lessons
from ontotrans.translation.pipeline import Pipeline

# The hybrid has other sources, and each candidate costs time to judge.
_PHRASE_CANDIDATES = 5


def assemble(
    source: str,
    target: str,
    options: RunOptions,
    device: str = "auto",
    cache: bool = True,
    progress: Progress = ignore_progress,
) -> tuple[Pipeline, tuple[str, ...]]:
    """The pipeline, and what is odd about its term files. No model is loaded yet."""
    _check(options)
    glossary, glossary_notices = load_terms(options.glossary, source, target)
    lexicon, lexicon_notices = load_terms(options.lexicon, source, target)
    entries, memory_notices = load_entries(options.memory, source, target)
    notices = (*glossary_notices, *describe_conflicts(glossary), *lexicon_notices, *memory_notices)
    memory = tuple(Pair(entry.source, text) for entry in entries for text in entry.targets)
    languages = language_for(source), language_for(target)

    def with_one_engine(engine: Engine, hints: TermIndex | None = None) -> Pipeline:
        return Pipeline(*languages, engine, glossary, lexicon, memory, progress, built_in=hints)

    def neural(model: str | None) -> NeuralEngine:
        is_constrained = options.terms == "constrained"
        return NeuralEngine(
            *(source, target, model, device, cache, progress),
            finance=options.finance,
            constrained=is_constrained,
        )

    pack = pack_for(source, target, options.finance)
    hints = built_in_lexicon(pack)
    if options.engine == "neural":
        return with_one_engine(neural(options.model), hints), notices

    shipped = built_in_pairs(pack)
    if options.engine == "phrase":
        approved = tuple(lessons(memory, languages[0]))
        starter = Starter(shipped, tuple(lexicon.pairs()), approved, cache, progress)
        phrase = PhraseEngine(source, target, options.phrase_model or starter)
        return with_one_engine(phrase), notices

    engine, own_model = neural(options.model), options.phrase_model
    model = options.model or pack.model
    # Without the lexicon: it is markup here, and what was mined must not pass for fluent.
    starter = Starter(shipped, (), (), cache, progress)
    hybrid = HybridPipeline(
        *languages,
        engine=engine,
        glossary=glossary,
        lexicon=lexicon,
        memory=memory,
        progress=progress,
        built_in=hints,
        learner=PhraseEngine(source, target, starter, _PHRASE_CANDIDATES),
        phrase=PhraseEngine(source, target, own_model, _PHRASE_CANDIDATES) if own_model else None,
        built_in_pairs=shipped,
        senses=Senses(pack.senses, languages[0]) if pack.senses else None,
        fitted=read_weights(pack.weights),
        adapter=Adaptation(
            options.adapt, model, engine, neural, (source, target), device, progress
        ),
        use_cache=cache,
    )
    return hybrid, notices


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
    if engine != "hybrid" and options.adapt:
        raise OntotransError("--adapt needs --engine hybrid")
