//! Routing and call events, their store, and the queries behind the charts.
