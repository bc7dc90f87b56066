"""The answer, as the command prints it."""

import json
from collections.abc import Sequence

from samescale.briefing.answer import Answer, Card
from samescale.notes import Note


def answer_json(
    answer: Answer, cards: Sequence[Card], advice: Sequence[str], doubts: Sequence[Note], left_out: Sequence[Note]
) -> str:
    checks = [
        {"question": card.decision.question, "verdict": card.change, "sentence": card.sentence, "ran": bool(card.brief)}
        for card in cards
    ]
    document = {
        "verdict": answer.change,
        "sentence": answer.sentence,
        "checks": checks,
        "advice": list(advice),
        "doubts": [{"code": note.code, "message": note.message, "remedy": note.remedy} for note in doubts],
        "left_out": [{"columns": note.left_out, "message": note.message} for note in left_out],
    }
    return json.dumps(document, indent=2, ensure_ascii=False) + "\n"


def answer_text(
    answer: Answer, cards: Sequence[Card], advice: Sequence[str], doubts: Sequence[Note], left_out: Sequence[Note]
) -> str:
    lines = [
        *(f"Settle this first, as it could reverse what follows. {note}\n" for note in doubts),
        answer.sentence,
        *(note.message for note in left_out),
        "",
        *(f"{card.decision.label}. {card.answer}. {card.sentence}" for card in cards),
    ]
    return "\n".join([*lines, *(["", "What to do", *advice] if advice else [])]) + "\n"
