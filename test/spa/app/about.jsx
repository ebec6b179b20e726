import { Link } from 'react-router';
import './about.css';

export function Component() {
  return (
    <article className="about">
      <title>About the shop</title>
      <p>This page is in a chunk of its own, with a stylesheet of its own, and is loaded when it is needed.</p>
      <Link to="/about/history">Our history</Link> <Link to="/team">The team</Link>
    </article>
  );
}
