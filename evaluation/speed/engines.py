"""What the speed benchmark times. Each system loads its model before the clock starts."""

from collections.abc import Callable, Sequence
from functools import partial

from ontotrans.assembly import assemble
from ontotrans.engines.engine import UNKNOWN, MarkedText
from ontotrans.engines.neural import original, subwords
from ontotrans.engines.neural.converted import converted_model
from ontotrans.engines.neural.device import usable_cores
from ontotrans.engines.neural.engine import BEAM_SIZE, NeuralEngine
from ontotrans.engines.neural.fetching import fetched
from ontotrans.engines.neural.pairs import t5_prompt
from ontotrans.options import RunOptions
from ontotrans.pack import pack_for
from ontotrans.progress import ignore_progress
from ontotrans.translation.types import Request

System = Callable[[Sequence[Request]], list[str]]

# The peers get their labels sorted by length, and the same limit on the output's length as we have.
_PEER_BATCH = 32


def transformers_generate() -> System:
    with fetched(pack_for("en", "de").model, ignore_progress) as folder:
        model, tokenizer = original.load(pack_for("en", "de").model, folder)

    def generate(texts: list[str]) -> list[str]:
        prompted = [t5_prompt("en", "de") + text for text in texts]
        inputs = tokenizer(prompted, return_tensors="pt", padding=True)
        limit = _limit(max(len(tokenizer.tokenize(text)) for text in texts))
        found = model.generate(**inputs, num_beams=BEAM_SIZE, max_new_tokens=limit)
        return list(tokenizer.batch_decode(found, skip_special_tokens=True))

    return partial(_in_batches, generate)


def plain_ctranslate2() -> System:
    import ctranslate2

    model = converted_model(pack_for("en", "de").model, ignore_progress)
    words = subwords.load_subwords(model.folder, model.info, "en", "de")
    translator = ctranslate2.Translator(
        str(model.folder), compute_type="int8", intra_threads=usable_cores()
    )

    def translate(texts: list[str]) -> list[str]:
        sources = [words.split(text) for text in texts]
        found = translator.translate_batch(
            [[*words.prompt, *source, subwords.END] for source in sources],
            beam_size=BEAM_SIZE,
            max_decoding_length=_limit(max(map(len, sources))),
        )
        return [subwords.join(its.hypotheses[0]).replace(UNKNOWN, "") for its in found]

    return partial(_in_batches, translate)


def neural_engine() -> System:
    engine = NeuralEngine("en", "de", device="cpu", use_cache=False)

    def translate(requests: Sequence[Request]) -> list[str]:
        found = engine.translate(
            [MarkedText(request.text) for request in requests], ignore_progress
        )
        return [its[0].text.replace(UNKNOWN, "") if its else "" for its in found]

    return translate


def product(engine: str) -> System:
    pipeline, _ = assemble("en", "de", RunOptions(engine=engine), "cpu", cache=False)
    return lambda requests: [proposal.text for proposal in pipeline.translate(requests)]


# The first three get the bare labels. The others add hints, checks and further attempts.
SYSTEMS: dict[str, Callable[[], System]] = {
    "`transformers.generate`, float32": transformers_generate,
    "plain CTranslate2, int8": plain_ctranslate2,
    "our neural engine": neural_engine,
    "`--engine neural`": partial(product, "neural"),
    "`--engine hybrid`": partial(product, "hybrid"),
}


def _limit(source_tokens: int) -> int:
    return 3 * source_tokens + 10


def _in_batches(work: Callable[[list[str]], list[str]], requests: Sequence[Request]) -> list[str]:
    texts = sorted({request.text for request in requests}, key=lambda text: (len(text), text))
    batches = (texts[start : start + _PEER_BATCH] for start in range(0, len(texts), _PEER_BATCH))
    found = dict(zip(texts, (text for batch in batches for text in work(batch)), strict=True))
    return [found[request.text] for request in requests]
