"""What columns, files and sheets are usually called."""

import re

PERSON = "user|customer|reader|member|listener|viewer|visitor|reviewer|rater|player|client|person"
THING = "item|movie|film|book|product|artist|song|track|album|game|article|anime|business|recipe"
ID = "(id|idx|no|nr|number|code|key)"

# Patterns for columns' names as `plain` spells them. An earlier pattern wins over a later one.
USER = (
    f"({PERSON}){ID}|id({PERSON})|uid", f"({PERSON})s?", f"({PERSON})name",
    f"(student|pupil|respondent|participant|account|steam|profile)({ID}|name)?",
)  # fmt: skip
ITEM = (
    f"({THING}){ID}|id({THING})|iid", r"isbn\d*|asin|sku|stockcode", f"({THING})s?",
    f"({THING})(name|title)|title",
    f"parentasin|(video|app|joke|show|course|place|venue|news|beer|podcast|content)({ID}|name)?",
)  # fmt: skip
RATING = rf"({PERSON}|{THING}|my|your|star)?(rating|star)s?(\d+to|outof)?\d*|rate|grade|overall"
COUNT = "(num|n|total)?(play|listen|view|click|purchase|visit)(s|counts?)|counts?|quantity|qty"
DURATION = "(play|watch)?(hours|minutes)(played|watched)?|(play|watch|listen|dwell)time(forever)?"
AMOUNT = f"{DURATION}|interactionweight|(review|my)score"
VALUE = (f"{RATING}|{COUNT}", "score|value|weight|liked?|preference", AMOUNT)
TIME = (
    "timestamp|datetime|ts|unix.*time", "(rating|review)?date(rated)?|ratedat|ratedon",
    "time|(created|updated)(at)?|when|.*(date|timestamp)|date.*",
    "(event|review|rating|order|start|completion)time|.*ed(at|on)|datum|zeitstempel",
)  # fmt: skip
TITLE = (f"({THING})?title", f"({THING})?name", "description")
GENRES = (f"({THING})?(genres?|category|categories)", "tags?|labels?|attributes", "class")
PERSONAL = "age|gender|sex|occupation|country"
KNOWN = "|".join((*USER, *ITEM, *VALUE, *TIME[:2], *TITLE, *GENRES, PERSONAL, "id"))
TYPED = r":(token|float)(_seq)?$"  # as in RecBole's `user_id:token`

FILES = {  # and sheets, in lower case
    "ratings": r"((.*[-_ ])?(rating|review|interaction|event|play|listen|purchase|feedback|log)s?"
    r"|user_artists|userid-timestamp.*|form responses.*)(\..*)?|.*\.inter",
    "items": rf"((.*[-_ ])?({THING}|title)s|{THING})(\..*)?|.*\.item",
    "users": rf"((.*[-_ ])?(({PERSON}|profile)s|people)|user|userid-profile)(\..*)?|.*\.user",
}


def plain(name: str) -> str:
    """A name without case, punctuation or a remark in brackets: `User-ID (new)` is `userid`."""
    return re.sub(rf"{TYPED}|\(.*\)|[\W_]", "", name[:200].casefold())


def is_like(name: str, *patterns: str) -> bool:
    return bool(re.fullmatch("|".join(patterns), plain(name)))
