"""A column of times: dates, or plain numbers."""

from scl_moa.data.times.clock import Clock, spell_time
from scl_moa.data.times.settling import settle_clock

__all__ = ["Clock", "settle_clock", "spell_time"]
