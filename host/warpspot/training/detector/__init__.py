"""The default spotter: a network learns the phases of each gesture from a stream of varied examples."""
