//! What a usual program needs, for one `use viewfinder::prelude::*`.
//!
//! What only a host of its own needs, and types that are seldom named, are at the [crate's root](crate).

pub use std::process::ExitCode;

#[cfg(feature = "3d")]
pub use glam::Vec3Swizzles;
pub use viewfinder_core::{
    Affine2, Asset, AssetArrived, AssetFile, BatchSprite, Behave, Behaviour, BehaviourId, BoxShadow, Bundle,
    Camera, Canvas, CanvasId, Child, Color, Component, Context, Delay, Ease, Emitter, Error, Fill, Filter,
    Framing, GameLoaded, Group, Handle, HandsUpChildren, HdrImage, Image, Interpolated, Keep, Lifetime,
    Listen, ListenerId, LoadProgress, Mask, Mesh2d, Name, NodeId, OutlivesParent, Painter, Particles, Path,
    Portable, PostEffect, Radii, Random, Rect, Result, SavedGame, Scene, SceneFade, SceneFile, SceneId,
    ScreenResized, ScreenSized, Secret, Service, Shader, ShaderFill, Shape, Spawn, Sprite, SpriteAnimation,
    SpriteAnimationFinished, SpriteBatch, SpriteSheet, StacksByY, StageId, StageQuit, State, StateHash,
    StateHasher, StateMachine, Stroke, Task, TaskId, TileMap, Transform, Transient, Tween, TweenFinished,
    TweenId, TweenTarget, Tweenable, Unsaved, Vec2, Vertex2d, Worker, World, vec2,
};
#[cfg(feature = "3d")]
pub use viewfinder_game3d::RtsCamera;
#[cfg(feature = "3d")]
pub use viewfinder_game3d::{
    Affine3A, AmbientLight, Anchor3d, Blending, BodyFilter, BodyHit, BodyKind, BodySettings, Bounds3d,
    Character, Collider3d, Contact3d, ContactEnter, ContactExit, ContactStay, ConvexHull, Crushed, Decal,
    DirectionalLight, Emitter3d, Encounter, Environment, Eye, EyeProjection, Fog, Follower, Footing, Grid3d,
    HeightField, LevelsOfDetail, Lines3d, Mapping, Material, MaterialMap, Mesh, MeshData, MeshShader,
    MeshTopology, Model, ModelCamera, ModelPart, ModelTint, Orbit, Outline3d, Panorama, Physics3d,
    PointLight, Quality, Quat, Ray, Rebound, Shape2d, Shape3d, Sight3d, Sky, Solid2d, SolidTiles, Space3d,
    Spawn3d, SpotLight, Steering, SteeringGoal, Terrain, TextureFilter, TextureWrap, ToneMap, Transform3d,
    Tween3d, Unpickable, Vec3, WornCanvas, vec3,
};
#[cfg(feature = "3d")]
pub use viewfinder_game3d::{
    AgentState, AgentStatus, NavAgent, NavArea, NavGrid, NavLink, NavMesh, NavPath, NavPoint, NavSurface,
    Navigation, WalkFinished,
};
#[cfg(feature = "3d")]
pub use viewfinder_game3d::{
    Animation, Animation3d, AnimationLayer, Animator, Clip, ClipEvent, ClipFinished, Clips, Ik, Joint,
    Keyframes, MorphTarget, RootMotion, Skeleton, Skin, Socket,
};
pub use viewfinder_input::MidiMessage;
pub use viewfinder_input::{
    Action, ActionPressed, Actions, AppFocusChanged, Area, Binding, Bindings, BlocksGame, CarriedAway,
    CarriedOver, Click, Clickable, Collider, Control, Cursor, DoubleClick, Drag, DragEnd, DragStart,
    Draggable, Dropped, FileDropped, FocusIn, FocusOut, Focusable, Hit, HitPath, HitTest, HoverEnd,
    HoverMove, HoverStart, HoverStay, Input, InputEvent, KeepsFocus, Key, KeyDown, KeyLabelsChanged, KeyUp,
    Keystroke, Modifiers, MouseButton, PadButton, PadChanged, PadDown, PadId, PadUp, Pasted, Picking, Pinch,
    Pointer, PointerId, Preedit, Press, PressWithin, Release, Stick, StickMoved, Swipes, TouchPhase, Typed,
    Wheel,
};
pub use viewfinder_ui::{
    AccessibleHint, AccessibleLabel, Activated, Align, Anchor, Arrangement, ArrangementChanged, Arrow,
    AutoFocus, Bindable, BindingsChanged, BoundTo, BranchToggled, Button, Changed, Checkbox, ColorButton,
    ColorPicker, ContextMenu, ControlHints, Dialog, DialogButtons, DialogCancelled, Disabled, Dock,
    DockSpace, DragPreview, Dropdown, Edges, EditBegan, EditCancelled, EditCommitted, FloatingWindow,
    FocusRing, FocusScope, Font, FontFile, FontWeight, Icon, Intent, Interactive, Justify, KeyButton, Label,
    Layout, Length, LinePlot, List, Look, Menu, MenuBar, MenuChosen, MenuItem, MenuOrigin, Minimap, Number,
    NumberField, Panel, Picture, PictureFit, Popup, PopupClosed, Pressable, ProgressBar, RadioGroup, Role,
    RowActivated, ScrollArea, Section, Semantics, Separator, Series, Shortcut, SkipsTab, Slider, Span,
    Splitter, Switch, Tabs, Text, TextAlign, TextContext, TextEditor, TextField, TextLayout, TextPainter,
    TextStyle, TextWidth, Theme, ThemeChanged, Tooltip, Track, Tree, TreeItem, Ui, UiPainter, UiSpawn,
    ValueWidget, VerticalAlign, ViewChanged, Viewport, Watch, Widget, WindowClosed, WindowState, Windows,
};

// For several windows of the system.
pub use viewfinder_core::{Display, DisplayPlaced, DisplaysChanged};
pub use viewfinder_input::DisplayCloseRequested;

// For editors and other tools.
pub use viewfinder_core::{EventSender, Job, JobId, JobProgress};
pub use viewfinder_core::{InsertAt, LiveScene, NodeKey, NodePlace, SceneDocument};
#[cfg(feature = "3d")]
pub use viewfinder_game3d::{Gizmo, GizmoDragged, GizmoMode, GizmoPhase, Placing, Snapping, Spot};
pub use viewfinder_ui::{
    BindUndoable, Column, ColumnsChanged, Command, CommandPalette, DraggedItems, DropPlace, Inspector,
    ItemsMoved, KeyedChildren, NodeInspector, NodeValues, Selectable, SelectionArea, SelectionMoved, Sort,
    Table, UndoHistory,
};

pub use crate::app::arguments::Arguments;
pub use crate::app::builder::App;
pub use crate::app::close::CloseRequested;
pub use crate::app::error_notice::ErrorReported;
pub use crate::app::frame_rate::FrameRate;
pub use crate::app::title::WindowTitle;
pub use crate::devtools::keys::ToolKey;
pub use crate::documents::document::{Document, DocumentFile, DocumentOpened};
pub use crate::documents::kit::DocumentKit;
pub use crate::file_dialog::request::FileDialog;
pub use crate::saves::{OldSave, Save, SaveError, SaveFailed, Saves};
pub use crate::session::sync_check::SyncCheck;
#[cfg(feature = "network")]
pub use crate::shared::public::*;
#[cfg(feature = "sound")]
pub use crate::sound::{Audio, Playback, PlaybackId, Sound, SoundFont, SoundGroup, SoundSource};
pub use crate::testing::dump_fields::Dumps;
pub use crate::testing::harness::Harness;
pub use crate::watch;
