//! Widgets and commands that work on an undo history.

use std::rc::Rc;

use viewfinder_core::internal::schedule::service_mut_quietly;
use viewfinder_core::{Bundle, Context};

use super::history::UndoHistory;
use crate::binding::show_value;
use crate::{Command, ValueWidget, Watch, Wired};

/// Binds any widget that has a value to an [`UndoHistory`].
pub trait BindUndoable: ValueWidget {
    /// Keeps the value and a part of the history's document the same. Each edit, such as a whole drag or a spell of typing,
    /// is one step with this name: `slider.bind_undoable("Resize", |it: &mut Level| &mut it.size)`.
    fn bind_undoable<T: 'static>(
        self,
        name: impl Into<String>,
        part: impl Fn(&mut T) -> &mut Self::Value + 'static,
    ) -> Wired<Self> {
        Wired::new(self).bind_undoable(name, part)
    }

    /// Like [`bind_undoable`](Self::bind_undoable), for a value that is no part of the document, such as a list of the
    /// selected things. Each step keeps a copy of the whole document.
    fn bind_undoable_with<T: Clone + PartialEq + 'static>(
        self,
        name: impl Into<String>,
        read: impl Fn(&T) -> Self::Value + 'static,
        write: impl Fn(&mut T, Self::Value) + 'static,
    ) -> Wired<Self> {
        Wired::new(self).bind_undoable_with(name, read, write)
    }
}

impl<W: ValueWidget> BindUndoable for W {}

impl<W: ValueWidget> Wired<W> {
    /// See [`BindUndoable::bind_undoable`].
    pub fn bind_undoable<T: 'static>(
        self,
        name: impl Into<String>,
        part: impl Fn(&mut T) -> &mut W::Value + 'static,
    ) -> Self {
        let (name, part): (Rc<str>, _) = (name.into().into(), Rc::new(part));
        let read = Rc::clone(&part);
        let show = move |cx: &mut Context| {
            let value = read(service_mut_quietly::<UndoHistory<T>>(cx)?.value_for_reading()).clone();
            show_value::<W>(cx, value)
        };
        let widget = self.with_steps::<T>(name.to_string()).on_change(move |cx, value| {
            let part = Rc::clone(&part);
            cx.service_mut::<UndoHistory<T>>().map(|it| it.set_part(&name, move |whole| part(whole), value))
        });
        widget.with(Watch::running::<UndoHistory<T>, _>(show).of_value())
    }

    /// See [`BindUndoable::bind_undoable_with`].
    pub fn bind_undoable_with<T: Clone + PartialEq + 'static>(
        self,
        name: impl Into<String>,
        read: impl Fn(&T) -> W::Value + 'static,
        write: impl Fn(&mut T, W::Value) + 'static,
    ) -> Self {
        let name = name.into();
        self.with_steps::<T>(name.clone()).bind_with(
            move |history: &UndoHistory<T>| read(history),
            move |history, value| history.edit(&name, |whole| write(whole, value)),
        )
    }

    /// Makes each of its edits one step.
    fn with_steps<T: 'static>(self, name: String) -> Self {
        self.on_begin(move |cx, _| cx.service_mut::<UndoHistory<T>>().map(|it| it.begin(&name)))
            .on_commit(|cx, _, _| cx.service_mut().map(UndoHistory::<T>::commit))
            .on_cancel(|cx, _| cx.service_mut().map(UndoHistory::<T>::cancel))
    }
}

impl<T: 'static> UndoHistory<T> {
    /// A bundle that handles [`Command::UNDO`] and [`Command::REDO`] with the stage's history of this type. Their menu items
    /// name the step.
    pub fn commands() -> impl Bundle {
        let label =
            |verb: &str, step: Option<&str>| step.map_or(verb.to_owned(), |step| format!("{verb} {step}"));
        let undo = Command::UNDO.runs(|cx| cx.service_mut().map(|it: &mut Self| _ = it.undo()));
        let redo = Command::REDO.runs(|cx| cx.service_mut().map(|it: &mut Self| _ = it.redo()));
        (
            undo.enabled_if(|it: &Self| it.undo_name().is_some())
                .label_with(move |it: &Self| label("Undo", it.undo_name())),
            redo.enabled_if(|it: &Self| it.redo_name().is_some())
                .label_with(move |it: &Self| label("Redo", it.redo_name())),
        )
    }
}
