"""The exercises of lesson 0."""

from hybridlib import exercises as ex

ex.add(
    "0.1",
    "The price of novelty",
    (
        "Set Accuracy to its highest value and the others to zero, then do the same for Novelty.",
        "Compare the two positions of the ring on the accuracy axis.",
    ),
    solution="falls",
    mistakes={
        "rises": "If it did, there would be nothing to choose. Watch the ring's height.",
        "stays": "A little novelty is nearly free, but push the slider all the way.",
    },
)
