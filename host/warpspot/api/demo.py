"""`demo`: the whole path, on synthetic motion."""

from dataclasses import dataclass
from pathlib import Path

from warpspot.api.train import train
from warpspot.api.verify import Verification, verify
from warpspot.evaluation.metrics import Metrics, measure
from warpspot.evaluation.outcomes import outcomes
from warpspot.files import PathLike
from warpspot.firmware.output import write_folder
from warpspot.firmware.pio import require_compiler
from warpspot.hardware.boards import DEFAULT_BOARD, load_board
from warpspot.model.file import model_json
from warpspot.progress import OnProgress
from warpspot.recordings.native import native_csv
from warpspot.recordings.synthetic import synthetic_motion
from warpspot.results import Result, command


@dataclass(frozen=True)
class Demonstration(Result):
    folder: Path
    held_out: Metrics
    verification: Verification
    data: str = "synthetic"

    @property
    def passed(self) -> bool:
        return self.verification.passed


@command
def demo(
    output: PathLike = "generated/demo", *, board: str | None = None, progress: OnProgress | None = None
) -> Demonstration:
    """Train on one synthetic stream, then score and verify the firmware on another."""
    require_compiler(load_board(board or DEFAULT_BOARD))
    folder = Path(output)
    train_set, test = synthetic_motion(12, seed=1), synthetic_motion(8, seed=2)
    model = train(train_set, board=board)
    files = {
        "synthetic-train.csv": native_csv(train_set),
        "synthetic-test.csv": native_csv(test),
        "model.json": model_json(model),
    }
    write_folder(folder, files)
    verification = verify(model, test, folder / "firmware")
    return Demonstration(folder, measure(outcomes(model, [test])), verification)
