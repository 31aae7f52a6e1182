"""Tables for tests, from columns in memory."""

from ilp.formats.tables.columns import assemble
from ilp.formats.tables.frames import frame_columns


def to_table(frame_or_array, target=None, features=()):
    return assemble(frame_columns(frame_or_array), target, features)
