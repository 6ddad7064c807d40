"""What classifiers cost on an AVR, beside emlearn and stock m2cgen on the same fitted models, in simavr.

python tools/benchmark_classifier_cost.py UWAVE.zip [AUTO_MODEL.json]
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import emlearn
import m2cgen
import numpy as np
import warpspot
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import RidgeClassifier
from warpspot.device.emulators import simavr
from warpspot.device.emulators.setup import Setup
from warpspot.firmware.image import read_image
from warpspot.firmware.sources import recogniser_files
from warpspot.hardware.boards import load_board
from warpspot.model.execution import run
from warpspot.model.kinds import start
from warpspot.training.trainer import fit_quietly

BOARD, VECTORS = load_board("mega2560"), 100
# Each vector is copied from flash, and its cycles and answer are sent as five bytes.
HARNESS = """
#include <avr/interrupt.h>
#include <avr/pgmspace.h>
#include <avr/sleep.h>
%(code)s
static const %(type)s vectors[][%(width)d] PROGMEM = {%(vectors)s};
static volatile uint16_t laps;
ISR(TIMER1_OVF_vect) { laps++; }
static void send(uint8_t byte) { while (!(UCSR0A & _BV(UDRE0))) {} UDR0 = byte; }
__attribute__((noinline, noclone)) static uint8_t answer(%(type)s *input) { %(call)s }
%(type)s vector[%(width)d + 3];
int main(void) {
    UCSR0B = _BV(TXEN0); TIMSK1 = _BV(TOIE1); sei();
    for (int row = 0; row < %(rows)d; row++) {
        memcpy_P(vector, vectors[row], sizeof *vectors);
        laps = 0; TCNT1 = 0; TCCR1B = _BV(CS10);
        const uint8_t label = answer(vector);
        const uint16_t cycles = TCNT1;
        TCCR1B = 0; send(cycles); send(cycles >> 8); send(laps); send(laps >> 8); send(label);
    }
    for (;;) { sleep_enable(); sleep_cpu(); }
}
"""


def linked(folder, source):
    (folder / "main.c").write_text(source)
    sources = [folder / "main.c", *folder.glob("warpspot_*.c")]
    flags = [*BOARD.flags, *BOARD.family.flags, *BOARD.family.link_flags, f"-I{emlearn.includedir}", "-w"]
    subprocess.run(["avr-gcc", *flags, *sources, "-lm", "-o", folder / "main.elf"], check=True)
    return read_image(folder / "main.elf", BOARD)


def measure(name, folder, code, call, kind, vectors):
    fields = {"type": kind, "rows": len(vectors), "width": vectors.shape[1]}
    fields["vectors"] = ",".join("{" + ",".join(map(str, row)) + "}" for row in vectors.tolist())
    empty = linked(folder, HARNESS % {**fields, "code": "", "call": "return *input;"}).flash_bytes
    image = linked(folder, HARNESS % {**fields, "code": code, "call": call})
    with subprocess.Popen(simavr.command(Setup(image.elf, BOARD, folder)), stdin=-1, stdout=-1, stderr=-3) as board:
        results = np.frombuffer(board.stdout.read(5 * len(vectors)), [("cycles", "<u4"), ("label", "u1")])
        board.kill()
    print(f"  {name}: {image.flash_bytes - empty:,} bytes, {results['cycles'].mean():,.0f} cycles")
    return results["label"]


def write(model, folder):
    for path, content in recogniser_files(model, "own").items():
        (folder / path).write_bytes(content)


def ours(fitted, train_set, test, folder):
    model = warpspot.train(train_set, method=fitted, board="pi_zero")
    codes = np.vstack([run(model, start(model).streams(each)[0].counts).stages["statistics"] for each in test])
    write(model, folder)
    if model.estimator_kind == "linear":
        linear = f"warpspot_linear(layers, input, input + {codes.shape[1]}, scores + 1);"
        call = f"({{ int32_t scores[8] = {{0}}; {linear} {BEST} }})"
    else:
        call = "({ uint16_t votes[8]; warpspot_forest(&forest, input, votes); })"
    return measure(
        "warpspot", folder, '#include "own.c"', f"return {call};", "uint8_t", np.hstack([codes >> 8, codes & 255])
    )


BEST = "uint8_t best = 0; for (uint8_t at = 1; at < 8; at++) if (scores[at] > scores[best]) best = at; best;"


def peers(recordings, folder):
    train_set, test = recordings[::2], recordings[1 :: 2 * (len(recordings) // 2 // VECTORS)][:VECTORS]
    features, tested = (warpspot.GestureFeatures().transform(each) for each in (train_set, test))
    labels = np.array([int(each.label) for each in train_set])

    print("10 trees of 128 leaves")
    forest = RandomForestClassifier(10, max_leaf_nodes=128, random_state=0).fit(features, labels)
    answers = {"warpspot": ours(forest, train_set, test, folder)}
    # emlearn takes int16 features, so its copy of the trees gets thresholds on that scale.
    expected, scale = forest.predict(tested) - 1, 32_000 / (abs(features).max(axis=0) + 1e-9)
    for tree in forest.estimators_:
        tree.tree_.threshold[:] = np.floor(tree.tree_.threshold * scale[tree.tree_.feature]) + 1
    code = emlearn.convert(forest, method="inline", dtype="int16_t").save(name="peer")
    vectors = np.floor(tested * scale).clip(-32767, 32767).astype(int)
    answers["emlearn"] = measure("emlearn", folder, code, "return peer_predict(input, 33);", "int16_t", vectors)
    print("  agreeing with scikit-learn:", {name: f"{(own == expected).mean():.0%}" for name, own in answers.items()})

    print("Ridge")
    ridge = fit_quietly(RidgeClassifier(), features, labels)
    answers = {"warpspot": ours(ridge, train_set, test, folder)}
    call = f"double scores[8]; score(input, scores); return ({{ {BEST} }});"
    answers["m2cgen"] = measure("m2cgen", folder, m2cgen.export_to_c(ridge), call, "double", tested)
    expected = ridge.predict(tested) - 1
    print("  agreeing with scikit-learn:", {name: f"{(own == expected).mean():.0%}" for name, own in answers.items()})


def recogniser(model, recordings, folder):
    """Flash and static RAM beyond an empty program. The stack is the whole firmware's, from `verify`."""
    write(model, folder)
    empty = linked(folder, "int main(void) {}")
    body = "static own_state_t state; warpspot_event_t event; own_init(&state); own_press(&state, PINB);"
    image = linked(
        folder, f'#include "own.c"\nint main(void) {{ {body} for (;;) own_update(&state, (void *)SP, &event); }}'
    )
    result = warpspot.verify(model, [*recordings[::20], max(recordings, key=len)], folder / "project")
    print(
        f"auto, with features: {image.flash_bytes - empty.flash_bytes:,} bytes of flash, "
        f"{image.static_ram_bytes} of RAM "
        f"and {result.stack_bytes} of stack; "
        f"at most {result.cycles_per_sample.max:,} cycles; {result.mismatches} mismatches"
    )


def main(uwave, auto=None):
    recordings = [each for each in warpspot.read(uwave) if len(each) > 1]
    with tempfile.TemporaryDirectory() as scratch:
        peers(recordings, Path(scratch))
        recogniser(
            warpspot.load_model(auto) if auto else warpspot.train(recordings, task="classify"),
            recordings,
            Path(scratch),
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
