"""The usual words for rules and features. A set phrase is taken as a wish, and the looser words are asked about."""

import re


def _per_company(links: str) -> str:
    return rf"multi-?company|(?:separate\w*|\w*pisah\w*) (?:{links}) (?:company|perusahaan)"


# Where its group matches, that word alone is the wish, and the words before it name the field.
SET_PHRASE = re.compile(
    r"\b(?:nomor|number)(?: \w+){1,2} (otomatis|automatic)\b|numbered automatically|auto-?numbered|"
    + _per_company("per"),
    re.I,
)
NUMBERED = re.compile(
    r"\b(sequen\w+|running|urut)\b[^.,\n]{0,30}[/-]0+1\b|\bauto\w*[- ]numbered|"
    r"\b(no|nomor\w*|number\w*) (\w+ ){0,3}(otomatis|automatic(ally)?)\b",
    re.I,
)
# Words that forbid something, and words for a feature, which count unless the clause declines it.
RULE_WORDS = re.compile(
    r"\b((should|must|may|can|shall|won)(n?[’']?t| ?not| never) (be |ever )?(sav|accept|allow|exceed|go|earlier|later|"
    r"before|after|negative|more|less|over|above|below|zero|higher|lower|longer|shorter|in the|overlap)\w*|reject\w*|"
    r"refuse\w*|at (least|most)|(tidak|tdk|n?gg?ak?) ?(boleh|bisa di ?simpan)|jangan sampai|(di)?tolak|melebihi|"
    r"(lebih|kurang) dari|paling (banyak|sedikit))\b",
    re.I,
)
FEATURE_WORDS = re.compile(
    r"\b(automatic\w*|auto|otomatis|calculated?|computed?|derived?|(di|ter|ke|meng)?hitung\w*|dikali\w*|multiplied|"
    r"dijumlah\w*|work(s|ed)? (it |that )?out|buttons?|tombol\w*|chatter|"
    rf"{_per_company('per|by|tiap')}|"
    r"supaya .* (tidak|tak) perlu|biar .* (gak?|nggak) (usah|perlu))\b",
    re.I,
)
