//! Viewfinder's benchmarks, side by side with its peers.
