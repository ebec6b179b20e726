import { useEffect, useState } from 'react';
import { createRoot } from 'react-dom/client';
import {
  createBrowserRouter,
  Link,
  Navigate,
  Outlet,
  RouterProvider,
  useLoaderData,
  useLocation,
  useParams,
} from 'react-router';

function Layout() {
  return (
    <>
      <nav>
        <Link to="/">Home</Link> <Link to="/shelves/0">Catalogue</Link> <Link to="/about">About</Link>{' '}
        <Link to="/account">Account</Link>
      </nav>
      <main>
        <Outlet />
      </main>
    </>
  );
}

function Home() {
  return (
    <>
      <title>The shop</title>
      <p>Welcome to a shop whose every page is built in the browser.</p>
      <Link to="/company">The company</Link> <Link to="/spring-sale">Spring sale</Link>{' '}
      <Link to="/products/withdrawn">An old favourite</Link>
    </>
  );
}

function NotFound() {
  return (
    <>
      <title>Not found</title>
      <p>There is nothing at {useLocation().pathname}. Try the catalogue.</p>
    </>
  );
}

const json = (path) => fetch(`/api${path}`).then((reply) => (reply.ok ? reply.json() : null));

const Links = ({ links }) => (
  <ul>
    {links.map(({ to, name }) => (
      <li key={to}>
        <Link to={to}>{name}</Link>
      </li>
    ))}
  </ul>
);

const Record = ({ record }) =>
  record ? (
    <>
      <title>{record.name}</title>
      <h1>{record.name}</h1>
      <p>{record.text}</p>
      {record.image && <img src={record.image} alt={record.name} />}
      <Links links={record.links} />
    </>
  ) : (
    <NotFound />
  );

// One route gets its data from the router's loader, and the other from an effect after the first paint.
const Shelf = () => <Record record={useLoaderData()} />;

function Product() {
  const { id } = useParams();
  const [record, setRecord] = useState();
  useEffect(() => void json(`/products/${id}`).then(setRecord), [id]);
  return record === undefined ? <p>Loading…</p> : <Record record={record} />;
}

const Account = () => (
  <>
    <meta name="robots" content="noindex" />
    <p>Your orders and addresses.</p>
  </>
);

const router = createBrowserRouter([
  {
    element: <Layout />,
    hydrateFallbackElement: <p>Loading…</p>,
    children: [
      { index: true, element: <Home /> },
      { path: 'about', lazy: () => import('./about.jsx') },
      { path: 'about/history', element: <p>The shop opened in a garage, and has not moved since.</p> },
      { path: 'company', element: <Navigate to="/about" replace /> },
      { path: 'account', element: <Account /> },
      { path: 'shelves/:id', loader: ({ params }) => json(`/shelves/${params.id}`), element: <Shelf /> },
      { path: 'products/:id', element: <Product /> },
      { path: '*', element: <NotFound /> },
    ],
  },
]);

createRoot(document.getElementById('root')).render(<RouterProvider router={router} />);
