"""Ask a language model for whole labels, after the offline sources, and let good answers win."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace

from ontotrans.engines.llm.client import Answer, Client, Exchange
from ontotrans.engines.llm.messages import Question
from ontotrans.engines.llm.server import RequestError
from ontotrans.errors import ModelError
from ontotrans.options import LlmOptions
from ontotrans.progress import Progress
from ontotrans.terms.matching import TermIndex
from ontotrans.translation.knowledge.knowledge import Knowledge
from ontotrans.translation.llm import judging, trial
from ontotrans.translation.llm.questions import Asked, Questioner, instructions, language_name
from ontotrans.translation.llm.recurring import RecurringTerms
from ontotrans.translation.types import Candidate, Flag, Proposal, Request

# A smaller budget has no request to spare for the trial, whose labels then travel with the others.
_LEAST_BUDGET_FOR_OWN_TRIAL = 5
# Of a budget, one request in so many may go to terms, and as many are kept for asking again.
_BUDGET_PER_SPARE_REQUEST = 8
# A model is unfit if it fails for more than half of at least so many labels.
_FEWEST_JUDGED = 5
# One whose first answers fail this often is not sent the rest of the file.
_HOPELESS_SHARE, _FEWEST_TO_BE_HOPELESS = 0.8, 64
# So many answers of one request that look like another label's put all of it in doubt.
_FEWEST_SHIFTED = 2
_SHIFTED = Flag("neighbour", "the answers to its request were mixed up")


@dataclass
class _Label:
    """One question, and what has become of it."""

    asked: Asked
    offline: Proposal | None = None  # None where no offline source translated it
    answer: Candidate | None = None
    suspicion: Flag | None = None  # that the answer owes something to a neighbour
    failure: RequestError | None = None
    exchanges: list[Exchange] = field(default_factory=list)

    @property
    def is_open(self) -> bool:
        return self.answer is None and self.failure is None

    @property
    def has_passed(self) -> bool:
        return self.answer is not None and not self.answer.faults and not self.suspicion

    @property
    def has_failed(self) -> bool:
        """Through the model's fault, and not the server's."""
        if self.answer:
            return bool(self.answer.faults)
        return self.failure is not None and self.failure.kind == "garbled"


class LlmSource:
    """It lasts as long as its pipeline, and so do its budget and its verdict on the model."""

    def __init__(
        self,
        options: LlmOptions,
        pair: tuple[str, str],
        offline: Callable[[Sequence[Request]], list[Proposal]] | None,
        use_cache: bool,
        progress: Progress,
    ) -> None:
        """`offline` translates without this source. It is None if nothing else can."""
        self.options, self._offline, self._progress = options, offline, progress
        heading = dict(zip(("from", "to"), map(language_name, pair), strict=True))
        self._client = Client(options, instructions(*pair), heading, use_cache)
        self._known = trial.known_pairs(*pair) if offline else []  # until the trial is over
        self._unfit = ""
        self._counts = dict.fromkeys(("labels", "from_cache", "taken", "over_budget"), 0)
        self._translations: dict[str, Proposal] = {}
        self.exchanges: Mapping[Request, Sequence[Exchange]] = {}  # of the last labels

    @property
    def usage(self) -> dict[str, object]:
        """`docs/llm.md` describes the keys."""
        where = {"model": self.options.model, "host": self._client.server.host}
        state = {"unfit": bool(self._unfit), "dry_run": self.options.dry_run}
        return {**where, **self._counts, **asdict(self._client.cost), **state}

    @property
    def notices(self) -> list[str]:
        model, notices = self.options.model, []
        if self._unfit:
            result = "its answers are " + ("not used" if self._offline else "all flagged")
            notices.append(f"{model} is unfit: {self._unfit}; {result}")
        if cause := self._client.given_up:
            notices.append(f"{model} was asked no more, after too many failures in a row: {cause}")
        return notices

    def begin(self, knowledge: Knowledge) -> None:
        """Holds the trial before the offline sources take their time. A wrong model shows here."""
        self._client.resume()
        left = self._client.requests_left
        if left is None or left >= _LEAST_BUDGET_FOR_OWN_TRIAL:
            known = self._trial_labels(knowledge)
            self._ask(self._recalled(known))
            self._end_trial(known)
            self._client.resume()

    def improved(
        self, requests: Sequence[Request], proposals: Sequence[Proposal], knowledge: Knowledge
    ) -> list[Proposal]:
        if self._unfit and self._offline:
            self._counts["labels"] += sum(map(_is_unsettled, proposals))
            return list(proposals)
        questioner = Questioner(knowledge)
        by_key: dict[str, _Label] = {}
        places: dict[int, _Label] = {}
        for index, (request, proposal) in enumerate(zip(requests, proposals, strict=True)):
            if _is_unsettled(proposal) and not request.markup:
                asked = questioner.asked(request)
                label = _Label(asked, proposal if proposal.origin == "model" else None)
                places[index] = by_key.setdefault(asked.question.key, label)
        labels = list(by_key.values())
        self._translations = {x.asked.question.text: x.offline for x in labels if x.offline}

        self._recalled(labels)
        self._counts["from_cache"] += sum(not label.is_open for label in places.values())
        self._ask_first(labels, knowledge, questioner)
        if not self.options.dry_run:
            if not (self._unfit and self._offline):
                self._ask_again(labels)
            self._judge_model(labels, _FEWEST_JUDGED, 0.5)
            self._check_some_answer(labels)

        result = list(proposals)
        for index, label in places.items():
            result[index] = self._proposal(label, proposals[index])
        self._counts["labels"] += len(places)
        self._counts["taken"] += sum(bool(result[index].translator) for index in places)
        if self._client.requests_left == 0 and not self._unfit:
            self._counts["over_budget"] += sum(label.is_open for label in places.values())
        self.exchanges = {requests[index]: label.exchanges for index, label in places.items()}
        return result

    def _ask_first(
        self, labels: list[_Label], knowledge: Knowledge, questioner: Questioner
    ) -> None:
        """The recurring terms, and then as many of the labels as the budget allows."""
        known = self._trial_labels(knowledge)
        riders = self._recalled(known)
        due = self._affordable(labels, riders)
        # Within one request a model keeps to its own terms.
        if len(self._client.batches(label.asked.question for label in due)) > 1:
            self._settle_terms(labels, due, knowledge, questioner)
            due = self._affordable(labels, riders)
        self._ask([*riders, *due] if due else [], labels)
        self._end_trial(known)

    def _settle_terms(
        self, labels: list[_Label], due: list[_Label], knowledge: Knowledge, questioner: Questioner
    ) -> None:
        terms = RecurringTerms([label.asked for label in labels], knowledge)
        by_key = {label.asked.question.key: label for label in labels}
        wanted = terms.questions((label.asked for label in due), questioner)
        found = {
            words: by_key.get(its.question.key) or _Label(its) for words, its in wanted.items()
        }
        unknown = self._recalled([label for label in found.values() if label.is_open])
        if (left := self._client.requests_left) is not None:
            unknown = self._fitting(unknown, left // _BUDGET_PER_SPARE_REQUEST, list)
        self._ask(_related_together(unknown), labels)
        terms.settle({w: x.answer.text for w, x in found.items() if x.answer and x.has_passed})
        for label in labels:
            if label.is_open:
                label.asked = replace(label.asked, question=terms.told(label.asked.question))

    def _affordable(self, labels: list[_Label], riders: list[_Label]) -> list[_Label]:
        """The most doubtful of the open labels, in the order in which to send them."""
        due = [label for label in labels if label.is_open]
        if (left := self._client.requests_left) is not None:
            requests = left - left // _BUDGET_PER_SPARE_REQUEST
            by_doubt = sorted(due, key=_sureness)
            due = self._fitting(by_doubt, requests, lambda xs: [*riders, *_related_together(xs)])
        return _related_together(due)

    def _fitting(
        self, labels: list[_Label], requests: int, arranged: Callable[[list[_Label]], list[_Label]]
    ) -> list[_Label]:
        """As many of the first labels as these requests hold."""

        def needed(count: int) -> int:
            return len(self._client.batches(x.asked.question for x in arranged(labels[:count])))

        return labels[: bisect_right(range(1, len(labels) + 1), requests, key=needed)]

    def _ask_again(self, labels: list[_Label]) -> None:
        _suspect_shifted(labels)
        again = [label for label in labels if label.answer and not label.has_passed]
        for label in again:
            label.asked = replace(label.asked, question=_second_question(label))
        self._ask(sorted(self._recalled(again), key=_sureness))

    def _recalled(self, labels: list[_Label]) -> list[_Label]:
        """Takes the answers that earlier runs paid for, and returns the other labels."""
        saved = self._client.saved(label.asked.question for label in labels)
        for label in labels:
            if answer := saved.get(label.asked.question.key):
                self._take(label, answer)
        return [label for label in labels if label.asked.question.key not in saved]

    def _ask(self, due: list[_Label], watched: Sequence[_Label] = ()) -> None:
        """It stops early if the answers to `watched` show that the model is hopeless."""
        waiting = defaultdict(list)
        for label in due:
            waiting[label.asked.question.key].append(label)
        batches = self._client.batches(its[0].asked.question for its in waiting.values())
        step, done = f"Asking {self.options.model}", 0
        if batches:
            self._progress(step, 0, len(waiting))
        for number, answers in enumerate(self._client.answers(batches), 1):
            for key, answer in answers.items():
                for label in waiting[key]:
                    self._take(label, answer)
            done += len(answers)
            self._progress(step, len(waiting) if number == len(batches) else done, len(waiting))
            # Counting takes time, so it is done ever more seldom.
            if self._offline and number.bit_count() <= 2:
                self._judge_model(watched, _FEWEST_TO_BE_HOPELESS, _HOPELESS_SHARE)

    def _take(self, label: _Label, answer: Answer) -> None:
        if answer.failure:
            label.failure = answer.failure
        elif not answer.exchange:  # a dry run's
            label.answer = Candidate(answer.text)
        else:
            label.exchanges.append(answer.exchange)
            label.answer = found = judging.judged(label.asked, answer.text, label.offline)
            flag = judging.borrowed(label.asked, found.text, answer.exchange, self._translations)
            label.suspicion = flag
            if flag and label.asked.question.is_alone:  # it cannot be asked in a safer way
                label.suspicion, found.doubts = None, (*found.doubts, flag)

    def _trial_labels(self, knowledge: Knowledge) -> list[_Label]:
        if not self._known:
            return []
        questioner = Questioner(_without_users_terms(knowledge))
        return [_Label(questioner.asked(Request(source))) for source, _ in self._known]

    def _end_trial(self, labels: list[_Label]) -> None:
        if not self._offline or all(label.is_open for label in labels):
            return
        known, self._known = self._known, []
        if not self.options.dry_run:
            ours = [found.text for found in self._offline([Request(text) for text, _ in known])]
            theirs = [label.answer.text if label.answer else None for label in labels]
            self._unfit = self._unfit or trial.verdict(known, theirs, ours)

    def _judge_model(self, labels: Sequence[_Label], fewest: int, share: float) -> None:
        failed = sum(label.has_failed for label in labels)
        judged = failed + sum(label.answer is not None and not label.has_failed for label in labels)
        if judged >= fewest and failed > share * judged and not self._unfit:
            self._unfit = f"its answers fail for {failed} of {judged} labels"
            if self._offline:
                self._client.stop()

    def _check_some_answer(self, labels: Sequence[_Label]) -> None:
        """With no other source, the output would be the source labels under another tag."""
        failure = self._client.given_up
        if failure and not self._offline and not any(label.answer for label in labels):
            cause = f"{self.options.model} gave no answer, and nothing else translates this pair"
            raise ModelError(f"{self._client.server.host}: {cause}: {failure}")

    def _proposal(self, label: _Label, offline: Proposal) -> Proposal:
        answer, model, has_offline = label.answer, self.options.model, offline.origin == "model"
        if label.is_open or self.options.dry_run:
            return offline
        faults = [*(answer.faults or ()), *filter(None, [label.suspicion])] if answer else []
        if answer and not faults and not (self._unfit and self._offline):
            if self._unfit:
                answer = replace(answer, doubts=(*answer.doubts, Flag("llm", f"{model} is unfit")))
            return judging.winning(answer, offline, has_offline, model)
        # With nothing else to take, a translation that lacks a term is better than none.
        if answer and not has_offline and {fault.code for fault in faults} == {"glossary"}:
            return judging.winning(answer, offline, has_offline, model)
        if faults:
            message = f"the answer of {model} was rejected: {faults[0].message}"
        elif label.failure:
            message = f"{model} gave no answer: {label.failure}"
        else:
            return offline
        return replace(offline, flags=(*offline.flags, Flag("llm", message)))


def _is_unsettled(proposal: Proposal) -> bool:
    """Whether it has words that neither the memory nor the glossary translated."""
    return proposal.origin == "model" or any(f.code == "untranslated" for f in proposal.flags)


def _sureness(label: _Label) -> tuple[float, int]:
    if label.offline is None:
        return 0.0, 0
    return label.offline.confidence or 0.0, -len(label.offline.flags)


def _related_together(labels: Iterable[_Label]) -> list[_Label]:
    """Siblings side by side, and each branch of the hierarchy in one stretch."""
    return sorted(labels, key=lambda label: label.asked.task.context.ancestors[::-1])


def _suspect_shifted(labels: Iterable[_Label]) -> None:
    """Where answers slipped to other ids, those of labels that are alike do not show it."""
    by_request = defaultdict(list)
    for label in labels:
        if label.exchanges:
            by_request[label.exchanges[-1].request].append(label)
    for together in by_request.values():
        codes = [label.suspicion.code for label in together if label.suspicion]
        for label in together if codes.count(judging.SWAPPED) >= _FEWEST_SHIFTED else ():
            label.suspicion = label.suspicion or _SHIFTED


def _second_question(label: _Label) -> Question:
    question, answer = label.asked.question, label.answer
    if label.suspicion or not answer:
        # Without the answer, which may be another label's work.
        return Question(question.text, question.about, is_alone=True)
    rejected = {"answer": answer.text[: 2 * len(question.text) + 100]}
    rejected["faults"] = "; ".join(fault.message for fault in answer.faults or ())
    return replace(question, about={**question.about, "rejected": rejected})


def _without_users_terms(knowledge: Knowledge) -> Knowledge:
    nothing = TermIndex((), knowledge.source)
    return replace(knowledge, glossary=nothing, lexicon=nothing, approved=(), style=None)
