//! Viewfinder's input: events, picking through cameras, gestures and actions.
