import "../theme/index.css";
