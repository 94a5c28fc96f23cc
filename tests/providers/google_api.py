"""As much of Google's APIs as the provider needs in order to create a stack and read it back."""

import json

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from gpufleet.catalog.names import GKE_NETWORK_PROFILE_LABEL
from tests.providers.loopback import LoopbackApi

DONE = {"name": "operation", "status": "DONE"}
# GKE adds a few of these to every pool.
GKE_LABELS = {"goog-gke-node-pool-provisioning-model": "on-demand"}
PATCH = ".1-gke.1"


class GoogleApi(LoopbackApi):
    provider = "google"

    def provider_settings(self, config):
        key = rsa.generate_private_key(65537, 2048).private_bytes(
            serialization.Encoding.PEM,
            serialization.PrivateFormat.PKCS8,
            serialization.NoEncryption(),
        )
        # In Google's own universe the provider asks who it is, at a URL that no setting moves.
        universe = {"universe_domain": "localhost"}
        account = universe | {
            "type": "service_account",
            "private_key": key.decode(),
            "client_email": "deployer@project.invalid",
            "token_uri": f"{self.url}/token",
        }
        services = {name: name for name in ("container", "compute", "iam", "resource_manager")}
        endpoints = {
            f"{name}_custom_endpoint": f"{self.url}/{service}/v1/"
            for name, service in (services | {"iam_beta": "iam"}).items()
        }
        return {
            **universe,
            **endpoints,
            "project": config.values["gcp:project"],
            "region": config.values["gcp:region"],
            "credentials": json.dumps(account),
            "poll_interval": "1s",
        }

    def answer(self, method, path, body):
        if "/operations/" in path:
            return DONE
        services = {
            "container": self._container,
            "compute": self._compute,
            "iam": self._iam,
            "resource_manager": self._project_policy,
        }
        return services[path.split("/")[1]](method, path, body)

    def _container(self, method, path, body):
        if method == "GET" and path.endswith("/nodePools"):
            return {"nodePools": self.children(path)}
        if method == "GET":
            return self.stored[path] | {"nodePools": self.children(f"{path}/nodePools")}
        if path.endswith("/clusters"):
            self._create_cluster(path, body["cluster"])
        elif path.endswith("/nodePools"):
            self._create_pool(path, body["nodePool"])
        return DONE

    def _create_cluster(self, path, cluster):
        location, version = path.split("/")[-2], cluster["initialClusterVersion"] + PATCH
        defaults = {
            "status": "RUNNING",
            "location": location,
            "locations": [f"{location}-{letter}" for letter in "abc"],
            "endpoint": "cluster.invalid",
            "currentMasterVersion": version,
            "currentNodeVersion": version,
            "legacyAbac": {},
            "addonsConfig": {},
            "shieldedNodes": {"enabled": True},
        }
        cluster["networkConfig"] |= {key: cluster[key] for key in ("network", "subnetwork")}
        cluster["masterAuth"] = {"clusterCaCertificate": "bm9uZQ=="}
        self.stored[f"{path}/{cluster['name']}"] = defaults | cluster

    def _create_pool(self, path, pool):
        name, project = pool["name"], path.split("/")[4]
        cluster = self.stored[path.removesuffix("/nodePools")]
        pool["config"] = {"diskSizeGb": 100, "diskType": "pd-balanced"} | pool["config"]
        pool["config"].setdefault("resourceLabels", {}).update(GKE_LABELS)
        if profile := pool["networkConfig"].get("acceleratorNetworkProfile"):
            # We assume that GKE lists the networks that it makes, and labels the nodes.
            made = [{"network": f"rdma-{n}", "subnetwork": f"rdma-{n}"} for n in range(9)]
            pool["networkConfig"]["additionalNodeNetworkConfigs"] = made
            pool["config"]["labels"][GKE_NETWORK_PROFILE_LABEL] = profile
        group, links = f"{cluster['name']}-{name}", []
        for zone in pool["locations"]:
            where = f"/compute/v1/projects/{project}/zones/{zone}/instanceGroupManagers/{group}"
            links.append(f"https://compute.invalid{where}")
            size = pool.get("initialNodeCount", 0)
            self.stored[where] = {"name": group, "targetSize": size, "selfLink": links[-1]}
        defaults = {
            "status": "RUNNING",
            "version": cluster["currentMasterVersion"],
            "upgradeSettings": {"maxSurge": 1, "strategy": "SURGE"},
            "selfLink": f"{path}/{name}",
            "instanceGroupUrls": links,
        }
        self.stored[f"{path}/{name}"] = defaults | pool

    def _compute(self, method, path, body):
        if path.endswith("/instanceGroupManagers"):
            return {"items": self.children(path)}
        if method == "GET":
            return self.stored[path]
        if method == "PATCH":
            self.stored[path] |= body
        elif method == "POST":
            path += f"/{body['name']}"
            self.stored[path] = body | {"selfLink": f"https://compute.invalid{path}", "id": "1"}
        return DONE

    def _iam(self, method, path, body):
        if method == "GET":
            return self.stored[path.rpartition("/")[2]]
        project = path.split("/")[-2]
        email = f"{body['accountId']}@{project}.iam.gserviceaccount.com"
        name = f"projects/{project}/serviceAccounts/{email}"
        account = body["serviceAccount"] | {"email": email, "name": name, "projectId": project}
        return self.stored.setdefault(email, account)

    def _project_policy(self, method, path, body):
        if path.endswith(":setIamPolicy"):
            self.stored["policy"] = body["policy"]
        return self.stored.get("policy", {"etag": "MQ=="})
