"""What every process writes along with a call. A service may be given more of its own."""

from menpai_db import events
from menpai_db.changes import Follower
from menpai_db.lessons import keep_lesson
from menpai_db.review import keeping

FOLLOWERS: tuple[Follower, ...] = (events.announce, keeping.follow, keep_lesson)
