"""Speech to timed text, with Whisper."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from linkedtv.content.model import Cue
from linkedtv.errors import InputError
from linkedtv.media.decoding import SAMPLE_RATE, Recording, Samples, sound
from linkedtv.media.extras import require_extra
from linkedtv.media.timed_text import TimedText
from linkedtv.media.whisper_models import model_folder

WINDOW_SECONDS = 300
LONGEST_CUE = 84
"""In letters: two lines of a subtitle."""

_PAUSE_SAMPLES = SAMPLE_RATE * 3 // 10
_LONGEST_PAUSE_IN_CUE = 1.5
_SHORTEST_SENTENCE = 20


def windows(pieces: Iterable[Samples], seconds: float = WINDOW_SECONDS) -> Iterator[tuple[float, Samples]]:
    """Each with its start. A window ends at the quietest moment of its last fifth, so as not to cut a word."""
    size, start, held, count = round(seconds * SAMPLE_RATE), 0, [], 0
    for piece in pieces:
        held.append(piece)
        count += len(piece)
        while count >= size:
            samples, earliest = np.concatenate(held), size * 4 // 5
            energy = np.cumsum(np.square(samples[earliest:size], dtype=float))
            quietest = int(np.argmin(energy[_PAUSE_SAMPLES:] - energy[:-_PAUSE_SAMPLES]))
            cut = earliest + quietest + _PAUSE_SAMPLES // 2
            yield start / SAMPLE_RATE, samples[:cut]
            start, held, count = start + cut, [samples[cut:]], count - cut
    if count:
        yield start / SAMPLE_RATE, np.concatenate(held)


def cues_of_words(words: Iterable[tuple[float, float, str]]) -> list[Cue]:
    """A cue ends with a sentence, at a pause or when it is full. Words bring their own leading space."""
    cues: list[Cue] = []
    for start, end, word in words:
        if cues and _takes(cues[-1], start, word):
            cues[-1].text += word
            cues[-1].end = round(max(end, cues[-1].end), 3)
        elif word.strip():
            cues.append(Cue(start=round(start, 3), end=round(max(end, start + 0.1), 3), text=word.lstrip()))
    return cues


def _takes(cue: Cue, start: float, word: str) -> bool:
    finished = cue.text.endswith((".", "?", "!", "。")) and len(cue.text) >= _SHORTEST_SENTENCE
    return not finished and start - cue.end <= _LONGEST_PAUSE_IN_CUE and len(cue.text + word) <= LONGEST_CUE


class Transcriber:
    def __init__(self, model: str, cache: Path) -> None:
        require_extra("speech")
        from faster_whisper import WhisperModel

        try:
            self._model = WhisperModel(str(model_folder(model, cache)), device="cpu", compute_type="int8")
        except RuntimeError as error:
            raise InputError(
                f"{model}: cannot be loaded as a Whisper model ({error}); give another"
            ) from error

    def transcribe(
        self, recording: Recording, lang: str | None = None, window: float = WINDOW_SECONDS
    ) -> TimedText:
        """Without `lang`, each window's language is detected, and the result names the most spoken."""
        code = lang and lang.lower().partition("-")[0]
        if code and code not in self._model.supported_languages:
            raise InputError(f"the model does not know the language {lang!r}; give a code such as en or de")
        words: list[tuple[float, float, str]] = []
        spoken: Counter[str] = Counter()
        for start, samples in windows(sound(recording), window):
            heard, language = self._hear(samples, code)
            words += [(start + word.start, start + word.end, word.word) for word in heard]
            spoken.update([language] * len(heard))
        return TimedText(cues_of_words(words), lang or max(spoken, key=spoken.__getitem__, default=None))

    def _hear(self, samples: Samples, code: str | None) -> tuple[list[Any], str]:
        """Whisper invents text for silence and noise, so it hears only what a voice detector lets through."""
        from faster_whisper.vad import get_speech_timestamps

        if not get_speech_timestamps(samples):
            return [], ""
        segments, facts = self._model.transcribe(
            samples,
            language=code,
            vad_filter=True,
            word_timestamps=True,
            # With the text so far as its prompt, one mistake can repeat for minutes.
            condition_on_previous_text=False,
        )
        return [word for segment in segments for word in segment.words], facts.language
