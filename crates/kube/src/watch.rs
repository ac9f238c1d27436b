//! The events of [`Client::watch`](crate::Client::watch).

use std::{fmt, mem};

use futures_util::{Stream, StreamExt, stream};
use kindsmith::{Object, Resource};
use kube::Api;
use kube::runtime::{WatchStreamExt, watcher};

use crate::error::Error;
use crate::raw::RawObject;

/// An event of [`Client::watch`](crate::Client::watch).
pub enum Event<S: Resource> {
    /// These are all the objects. It comes first, and again whenever events may have been missed.
    Listed(Vec<Object<S>>),
    /// This object was created or changed.
    Applied(Object<S>),
    /// This object is gone.
    Deleted(Object<S>),
}

/// An [`Event`] whose objects are still text. The stream stores only these, since it must be `Send`
/// and `S` need not be.
enum RawEvent {
    Listed(Vec<RawObject>),
    Applied(RawObject),
    Deleted(RawObject),
}

pub(crate) fn events<S: Resource>(
    api: Api<RawObject>,
    selector: &str,
) -> impl Stream<Item = Result<Event<S>, Error>> + Send + use<S> {
    let config = watcher::Config::default().labels(selector);
    let mut list = List::default();
    watcher(api, config)
        .default_backoff()
        .flat_map(move |event| stream::iter(list.gather::<S>(event)))
        .map(|event| event?.read())
}

/// kube's watcher reports a list object by object. This holds them until the list is complete.
#[derive(Default)]
struct List {
    objects: Vec<RawObject>,
}

impl List {
    /// What to report for one event of kube's watcher.
    fn gather<S: Resource>(
        &mut self,
        event: watcher::Result<watcher::Event<RawObject>>,
    ) -> Option<Result<RawEvent, Error>> {
        match event {
            Ok(watcher::Event::Init) => self.objects.clear(),
            Ok(watcher::Event::InitApply(object)) => match object.read::<Object<S>>() {
                Ok(_) => self.objects.push(object),
                Err(mismatch) => return Some(Err(mismatch)),
            },
            Ok(watcher::Event::InitDone) => {
                return Some(Ok(RawEvent::Listed(mem::take(&mut self.objects))));
            }
            Ok(watcher::Event::Apply(object)) => return Some(Ok(RawEvent::Applied(object))),
            Ok(watcher::Event::Delete(object)) => return Some(Ok(RawEvent::Deleted(object))),
            Err(error) => return Some(Err(error.into())),
        }
        None
    }
}

impl RawEvent {
    fn read<S: Resource>(self) -> Result<Event<S>, Error> {
        match self {
            Self::Listed(objects) => {
                let objects: Result<_, _> = objects.iter().map(RawObject::read).collect();
                objects.map(Event::Listed)
            }
            Self::Applied(object) => object.read().map(Event::Applied),
            Self::Deleted(object) => object.read().map(Event::Deleted),
        }
    }
}

impl<S: Resource> fmt::Debug for Event<S>
where
    Object<S>: fmt::Debug,
{
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Listed(objects) => f.debug_tuple("Listed").field(objects).finish(),
            Self::Applied(object) => f.debug_tuple("Applied").field(object).finish(),
            Self::Deleted(object) => f.debug_tuple("Deleted").field(object).finish(),
        }
    }
}
