"""What one job measured, as one row of the table."""

from dataclasses import dataclass, field

SIZE_MARGIN = 1.02


@dataclass(frozen=True)
class Result:
    """`target` is the least ratio of the peer's seconds to lath's. A figure that is zero was not taken."""

    job: str
    seconds: float = 0
    peer: str = ""
    peer_seconds: float = 0
    target: float = 0
    most_seconds: float = 0
    floors: dict[str, float] = field(default_factory=dict)
    peak_bytes: int = 0
    peer_peak_bytes: int = 0
    most_bytes: int = 0
    output_bytes: int = 0
    smallest_bytes: int = 0
    serial_share: float = 0
    note: str = ""
    failure: str = ""
